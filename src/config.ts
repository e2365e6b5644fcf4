import type { LogLevel } from "./base/log.js";
import type { TrustedDestination } from "./egress/trust.js";

/** A server's settings, checked. */
export interface Config {
  host: string;
  port: number;
  data: string;
  publicUrl?: string | undefined;
  trustDestination: TrustedDestination[];
  retentionDays: number;
  logLevel: LogLevel;
  operatorKey?: string | undefined;
  masterKey?: Buffer | undefined;
}
