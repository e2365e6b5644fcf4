import type { CallOptions } from "./transport.js";

export interface PublishOptions extends CallOptions {
  /** Makes a repeat of the call itself safe too. Without it, the client makes one for its retries. */
  idempotencyKey?: string;
}

/** Begins with the time, so that new keys lie together in the server's index. */
export function newIdempotencyKey(): string {
  // Browsers offer `randomUUID` only on HTTPS and localhost.
  const words = Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36));
  return [Date.now().toString(36), ...words].join("-");
}

/** A header holds bytes, and the server reads them as UTF-8. */
export function idempotencyHeader(key: string = newIdempotencyKey()): Record<string, string> {
  return { "idempotency-key": String.fromCharCode(...new TextEncoder().encode(key)) };
}
