import { type Clock, SECOND, type Timer } from "../base/clock.js";
import type { Connector } from "./connector.js";
import type { Route } from "./destination.js";
import { Pool, type PoolOwner } from "./pool.js";

const MAX_IDLE_MS = 30 * SECOND;
const SWEEP_EVERY_MS = 5 * SECOND;

/** Every pool, and the bounds on what they keep open between requests. */
export class Pools implements PoolOwner {
  readonly crowded = new Set<Pool>();
  readonly #pools = new Map<string, Pool>();
  #idleCount = 0;
  #sweep: Timer | undefined;

  constructor(
    readonly clock: Clock,
    readonly connector: Connector,
    private readonly maxIdle: number,
  ) {}

  poolFor(route: Route): Pool {
    let pool = this.#pools.get(route.poolKey);
    if (pool === undefined) {
      pool = new Pool(this, route);
      this.#pools.set(route.poolKey, pool);
      this.#scheduleSweep();
    }
    return pool;
  }

  countWaitingForCpu(): number {
    let count = 0;
    for (const pool of this.crowded) {
      if (pool.waitingForCpu === 0) this.crowded.delete(pool);
      count += pool.waitingForCpu;
    }
    return count;
  }

  countIdle(change: number): void {
    this.#idleCount += change;
    if (change > 0 && this.#idleCount > this.maxIdle) this.#closeOldest();
  }

  forget(poolKey: string): void {
    const pool = this.#pools.get(poolKey);
    if (pool) this.crowded.delete(pool);
    this.#pools.delete(poolKey);
  }

  close(): void {
    this.#sweep?.cancel();
    for (const pool of this.#pools.values()) pool.close();
  }

  /** Closes an eighth at a time, so that the sort is rare. */
  #closeOldest(): void {
    const idle = [...this.#pools.values()]
      .flatMap((pool) => pool.idle.map((connection) => ({ pool, connection })))
      .sort((a, b) => a.connection.idleSince - b.connection.idleSince);
    for (const { pool, connection } of idle.slice(0, Math.ceil(idle.length / 8))) {
      pool.discard(connection);
    }
  }

  #scheduleSweep(): void {
    this.#sweep ??= this.clock.after(SWEEP_EVERY_MS, () => {
      this.#sweep = undefined;
      const cutoff = this.clock.now() - MAX_IDLE_MS;
      for (const pool of this.#pools.values()) {
        while (pool.idle[0] && pool.idle[0].idleSince <= cutoff) pool.discard(pool.idle[0]);
      }
      if (this.#pools.size > 0) this.#scheduleSweep();
    });
  }
}
