import { LRUCache } from "lru-cache";
import { type Clock, SECOND } from "../base/clock.js";

const MAX_BUCKETS = 50_000;

/** Token buckets by name. Past their number, the longest unused is forgotten, and so is full again. */
export class Buckets {
  #buckets: LRUCache<string, { tokens: number; at: number }> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly perSecond: number,
    private readonly burst: number,
  ) {}

  /** Takes a token and gives 0, or gives the whole seconds until there is one. */
  take(name: string): number {
    const now = this.clock.now();
    this.#buckets ??= new LRUCache({ max: MAX_BUCKETS });
    const bucket = this.#buckets.get(name) ?? { tokens: this.burst, at: now };
    this.#buckets.set(name, bucket);
    const earned = (Math.max(now - bucket.at, 0) / SECOND) * this.perSecond;
    bucket.tokens = Math.min(bucket.tokens + earned, this.burst);
    bucket.at = now;
    if (bucket.tokens < 1) return Math.ceil((1 - bucket.tokens) / this.perSecond);
    bucket.tokens--;
    return 0;
  }
}
