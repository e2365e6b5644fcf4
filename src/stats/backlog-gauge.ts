import type { Clock } from "../base/clock.js";
import type { Backlog } from "./health.js";

const CHEAP_ROWS = 10_000;
/** A million pending are thus counted at most every ten seconds. */
const REUSE_MS_PER_ROW = 0.01;

/** Counting walks an index, so scrapes share a count, and a large one serves for a while. */
export class BacklogGauge {
  #latest: Promise<Backlog> | undefined;
  #reusableUntil = 0;

  constructor(
    private readonly count: () => Promise<Backlog>,
    private readonly clock: Clock,
  ) {}

  read(): Promise<Backlog> {
    if (!this.#latest || this.clock.now() >= this.#reusableUntil) this.#latest = this.#recount();
    return this.#latest;
  }

  async #recount(): Promise<Backlog> {
    let pending = 0;
    this.#reusableUntil = Number.POSITIVE_INFINITY;
    try {
      const backlog = await this.count();
      pending = backlog.pending;
      return backlog;
    } finally {
      const reuseMs = pending > CHEAP_ROWS ? pending * REUSE_MS_PER_ROW : 0;
      this.#reusableUntil = this.clock.now() + reuseMs;
    }
  }
}
