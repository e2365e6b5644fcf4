import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./database.js";

const LEASE_MS = 250;
const CLOCK_DRIFT_MS = 5;

/**
 * How a change holds on every node once it is answered. A node trusts what it has read for a short
 * time, and a change waits that long before it answers. Both sides use real elapsed time. A node
 * that has the database to itself sees every change, so it trusts for good and never waits.
 */
export class CacheLease {
  constructor(private readonly database: Database) {}

  /** Call before reading; gives the moment until which what is read may be trusted. */
  begin(): number {
    return this.database.exclusive ? Number.POSITIVE_INFINITY : performance.now() + LEASE_MS;
  }

  holds(until: number): boolean {
    return until === Number.POSITIVE_INFINITY || performance.now() < until;
  }

  /** Call after committing; resolves once no node can still trust an earlier read. */
  async outlast(): Promise<void> {
    if (!this.database.exclusive) await sleep(LEASE_MS + CLOCK_DRIFT_MS);
  }
}
