import type { Destination } from "./destination.js";
import type { UrlRules } from "./guard.js";
import type { SendResult } from "./outcome.js";

export interface SendRequest {
  destination: Destination;
  /** Names and values, alternating. */
  headers: string[];
  body: Buffer;
  timeoutMs: number;
  /** Called once the request is written to a connection. It must not send another itself. */
  onSent?: (() => void) | undefined;
}

/** The one way to send to a tenant's URL: an `Egress`, in this thread or in one of its own. */
export interface Sender {
  /** The requests that wait for nothing but the CPU. A slow receiver adds none. */
  readonly waitingForCpu: number;
  /** Does a URL's parsing and checking once. Sends to a refused URL end as `destination_refused`. */
  destination(url: string, tenantId: string, rules: UrlRules): Destination;
  /** POSTs the body. Never throws, and calls `done` exactly once, after it has returned. */
  send(request: SendRequest, done: (result: SendResult) => void): void;
  /** Closes every socket. Requests still under way have ended by the time it resolves. */
  close(): Promise<void>;
}
