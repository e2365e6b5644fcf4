import type { LogLevel } from "./base/log.js";
import type { ProxySettings } from "./egress/proxy-settings.js";
import type { TrustedDestination } from "./egress/trust.js";
import type { MailSettings } from "./mail/settings.js";
import type { Profile } from "./profiles/profile.js";

/** A server's settings, checked. */
export interface Config {
  host: string;
  port: number;
  data: string;
  /** If it is given, `data` is not used. */
  databaseUrl?: string | undefined;
  /** `all` if it is left out. */
  role?: "all" | "api" | "worker" | undefined;
  publicUrl?: string | undefined;
  resultsUrl?: string | undefined;
  downloadUrl?: string | undefined;
  trustDestination: TrustedDestination[];
  /** The platform's own, to be stored at the start. */
  profiles?: Profile[] | undefined;
  proxy?: ProxySettings | undefined;
  /** Networks, as CIDRs. */
  trustProxy?: string[] | undefined;
  keyRateLimit?: number | undefined;
  failedSignInLimit?: number | undefined;
  retentionDays: number;
  /** Infinite for never. */
  disableAfterDays?: number | undefined;
  resultsRetentionDays?: number | undefined;
  auditRetentionDays?: number | undefined;
  brandName?: string | undefined;
  /** A file's path. */
  brandLogo?: string | undefined;
  brandColor?: string | undefined;
  frameOrigin?: string[] | undefined;
  mail?: MailSettings | undefined;
  logLevel: LogLevel;
  operatorKey?: string | undefined;
  masterKey?: Buffer | undefined;
  /** The key that a rotation is to lead to. */
  newMasterKey?: Buffer | undefined;
}
