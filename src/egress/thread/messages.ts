import ipaddr from "ipaddr.js";
import type { Outcome } from "../outcome.js";
import type { ProxySettings } from "../proxy-settings.js";
import type { TrustedDestination } from "../trust.js";

/** Trust as plain data, since an address loses its class on the way to another thread. */
type PlainTrust = Omit<TrustedDestination, "host"> & { host: string | [string, number] };

export interface ThreadOptions {
  trusted: PlainTrust[];
  proxy: ProxySettings | undefined;
}

// These are tuples, which cross between threads faster than objects do.

/** `place` is the tenant's id, a space and the URL. `body` counts into the message's `bodies`. */
export type Post = [
  id: number,
  place: string,
  headers: string[],
  body: number,
  timeoutMs: number,
  reportsSent: boolean,
];

export type Result = [
  id: number,
  outcome: Outcome,
  statusCode: number | null,
  errorMessage: string | null,
  /** As Latin-1, which keeps every byte. */
  responseBody: string | null,
  retryAfter: string | null,
];

export type Order = { posts: Post[]; bodies: ArrayBuffer[]; startedAt: number } | "close";

export interface Report {
  sent: number[];
  results: Result[];
  waitingForCpu: number;
}

export function toPlainTrust({ host, ...rest }: TrustedDestination): PlainTrust {
  return { ...rest, host: typeof host === "string" ? host : [host[0].toString(), host[1]] };
}

export function fromPlainTrust({ host, ...rest }: PlainTrust): TrustedDestination {
  return { ...rest, host: typeof host === "string" ? host : [ipaddr.parse(host[0]), host[1]] };
}
