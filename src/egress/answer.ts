import { outcomeOfStatus, type SendResult } from "./outcome.js";

/** The 4 KiB that history keeps, and room for the longest escaped secret that starts within it. */
export const HELD_BODY_BYTES = 32 * 1024;
/** Up to here, reading a body to its end costs less than the next connection's handshake. */
const MAX_READ_BYTES = 128 * 1024;

const NO_BODY = Buffer.alloc(0);
const RETRY_AFTER = "retry-after";

/** A final status, and as much of its body as has arrived. */
export class Answer {
  readonly #retryAfter: string | null;
  #body: Buffer = NO_BODY;
  #bytesRead = 0;

  constructor(
    private readonly statusCode: number,
    rawHeaders: Buffer[],
  ) {
    this.#retryAfter = statusCode < 300 ? null : findRetryAfter(rawHeaders);
  }

  /** Returns false once enough has been read. */
  add(chunk: Buffer): boolean {
    if (this.#bytesRead === 0) {
      this.#body = chunk;
    } else if (this.#bytesRead < HELD_BODY_BYTES) {
      // Doubling keeps the copying linear for a body that comes a byte at a time.
      const needed = this.#bytesRead + chunk.length;
      if (needed > this.#body.length) this.#body = Buffer.concat([this.#body], 2 * needed);
      chunk.copy(this.#body, this.#bytesRead);
    }
    this.#bytesRead += chunk.length;
    return this.#bytesRead <= MAX_READ_BYTES;
  }

  result(): SendResult {
    const held = Math.min(this.#bytesRead, HELD_BODY_BYTES);
    return {
      outcome: outcomeOfStatus(this.statusCode),
      statusCode: this.statusCode,
      errorMessage: null,
      responseBody: held === this.#body.length ? this.#body : this.#body.subarray(0, held),
      retryAfter: this.#retryAfter,
    };
  }
}

function findRetryAfter(rawHeaders: Buffer[]): string | null {
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index];
    if (name?.length === RETRY_AFTER.length && name.toString().toLowerCase() === RETRY_AFTER) {
      return rawHeaders[index + 1]?.toString("latin1") ?? null;
    }
  }
  return null;
}
