import type { IncomingMessage } from "node:http";
import { Refusal, tooLarge } from "../base/refusal.js";
import { MIB } from "../base/sizes.js";

/** Smaller bodies are bounded by the number of connections, and are not worth counting. */
const UNCOUNTED_BYTES = 64 * 1024;
const ALL_BODIES_BYTES = 96 * MIB;

/** Bounds the memory of the large bodies that are being read or stored at one time. */
export class BodyBudget {
  #free = ALL_BODIES_BYTES;

  /** Gives the number of bytes to release when the request has been answered. */
  grow(held: number, size: number): number {
    if (size <= Math.max(held, UNCOUNTED_BYTES)) return held;
    if (size - held > this.#free) {
      throw new Refusal(429, "intake_full", "Too many large requests are under way. Try again.", 1);
    }
    this.#free -= size - held;
    return size;
  }

  release(held: number): void {
    this.#free += held;
  }
}

function describeSize(bytes: number): string {
  return bytes < MIB ? `${bytes / 1024} KiB` : `${Math.floor(bytes / MIB)} MiB`;
}

export function declaredLength({ headers }: IncomingMessage): number {
  const { "content-length": length = 0, "content-encoding": encoding = "identity" } = headers;
  if (encoding === "identity") return Number(length);
  throw new Refusal(415, "unsupported_encoding", "Send the body without Content-Encoding.");
}

export function refusePast(maxBytes: number, size: number): void {
  if (size <= maxBytes) return;
  throw tooLarge(
    `The body is past this route's limit of ${describeSize(maxBytes)}. Split it, or send less.`,
  );
}

export function brokeOff(): Refusal {
  return new Refusal(400, "incomplete_body", "The request broke off before its body ended.");
}

/** One request's body. A body past its limit is refused as soon as that shows, and never kept. */
export class RequestBody {
  #held = 0;

  constructor(
    private readonly budget: BodyBudget,
    private readonly maxBytes: number,
  ) {}

  read(message: IncomingMessage): Promise<Buffer> {
    this.#allow(declaredLength(message));
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const onData = (chunk: Buffer): void => {
        size += chunk.length;
        chunks.push(chunk);
        try {
          this.#allow(size);
        } catch (error) {
          // The rest flows on unread, so that the sender gets to see the answer.
          message.off("data", onData);
          chunks.length = 0;
          reject(error);
        }
      };
      const onBreak = (): void => reject(brokeOff());
      if (message.destroyed) return onBreak();
      message.on("data", onData).on("error", onBreak);
      message.on("end", () =>
        resolve(chunks.length === 1 ? (chunks.pop() as Buffer) : Buffer.concat(chunks.splice(0))),
      );
    });
  }

  release(): void {
    this.budget.release(this.#held);
  }

  #allow(size: number): void {
    refusePast(this.maxBytes, size);
    this.#held = this.budget.grow(this.#held, size);
  }
}
