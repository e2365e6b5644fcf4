import { SECOND } from "../../base/clock.js";

/** A request takes one token. */
export interface Bucket {
  readonly tokens: number;
  readonly at: number;
}

export const FULL: Bucket = { tokens: Number.POSITIVE_INFINITY, at: 0 };

/** The rest of a second's worth is left for the network, which can bunch requests further. */
const BURST_SECONDS = 0.25;
const ROUNDING = 1e-9;

export function refilled(bucket: Bucket, rate: number, burst: number, now: number): Bucket {
  const at = Math.max(bucket.at, now);
  const tokens = Math.min(bucket.tokens + ((at - bucket.at) * rate) / SECOND, burst);
  return { tokens, at };
}

export const wholeTokens = ({ tokens }: Bucket): number => Math.floor(tokens + ROUNDING);

/**
 * Spaces requests out as the receiver sees them. A token is set aside when an attempt starts, and
 * spent when its request is written, so those that wait for a connection cannot pile up.
 */
export class Pace {
  #unsent = 0;

  constructor(
    public rate: number,
    private bucket: Bucket,
  ) {}

  /** How long until an attempt may start. It is infinite if a request must be written first. */
  waitMs(now: number): number {
    const bucket = this.#bucketAt(now);
    if (wholeTokens(bucket) > this.#unsent) return 0;
    const needed = this.#unsent + 1;
    if (needed > this.#burst) return Number.POSITIVE_INFINITY;
    return Math.ceil(((needed - bucket.tokens) * SECOND) / this.rate);
  }

  start(): void {
    this.#unsent++;
  }

  spend(now: number): void {
    const { tokens, at } = this.#bucketAt(now);
    this.bucket = { tokens: tokens - 1, at };
    this.#unsent--;
  }

  /** Whether a newcomer with a full bucket could take over. */
  isRested(now: number): boolean {
    return this.#bucketAt(now).tokens >= this.#burst;
  }

  get #burst(): number {
    return Math.max(this.rate * BURST_SECONDS, 1);
  }

  #bucketAt(now: number): Bucket {
    return refilled(this.bucket, this.rate, this.#burst, now);
  }
}
