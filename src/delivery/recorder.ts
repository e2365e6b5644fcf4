import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "../base/batcher.js";
import type { Log } from "../base/log.js";
import { Conflict, type Database, StorageUnavailable } from "../store/database.js";
import type { PendingDelivery } from "../store/queue.js";
import { idsStillHeld } from "../store/results.js";
import type { Lane } from "./lane.js";
import type { Membership } from "./membership.js";
import type { Attempted, Results } from "./results.js";

/** Results that wait for each other share the pages that they write to. */
const LINGER_MS = 10;
const MAX_LINGER_MS = 100;
const OUTAGE_PAUSE_MS = 250;

/** The end of a claim: an attempt's result, or a delivery handed back untried. */
export interface Entry {
  readonly lane: Lane;
  readonly delivery: PendingDelivery;
  readonly attempted?: Attempted;
}

export interface RecorderParts {
  database: Database;
  membership: Membership;
  results: Results;
  log: Log;
  /** A delivery is in the database again, unclaimed and due at this time. */
  onWaiting(lane: Lane, dueAt: number): void;
}

/** Ends claims in batches. Through an outage it keeps what it has, and goes on trying. */
export class Recorder {
  readonly #batches = new Batcher<Entry>((entries) => this.#end(entries), {
    lingerMs: LINGER_MS,
    maxLingerMs: MAX_LINGER_MS,
    maxWeight: 2000,
  });
  /** The next delivery of a line waits for these, so they do not linger. */
  readonly #urgent = new Batcher<Entry>((entries) => this.#end(entries), { maxWeight: 2000 });
  #isStopping = false;

  constructor(private readonly parts: RecorderParts) {}

  add(entry: Entry): void {
    (entry.delivery.line ? this.#urgent : this.#batches).add(entry);
  }

  /** What cannot be written now stays claimed, and is sent again once its claim is freed. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.all([this.#batches.idle(), this.#urgent.idle()]);
  }

  async #end(entries: Entry[]): Promise<void> {
    await this.#record(entries);
    for (const { delivery } of entries) this.parts.membership.count(delivery.claim, -1);
  }

  async #record(entries: Entry[]): Promise<void> {
    let remaining = entries;
    let failure: unknown;
    while (remaining.length > 0) {
      try {
        if (failure) remaining = await this.#stillHeld(remaining, failure);
        return await this.#commit(remaining);
      } catch (error) {
        failure = error;
      }
      if (failure instanceof Conflict) continue;
      if (!(failure instanceof StorageUnavailable)) return this.#isolate(remaining, failure);
      if (this.#isStopping) return;
      await sleep(OUTAGE_PAUSE_MS);
    }
  }

  async #stillHeld(entries: Entry[], failure: unknown): Promise<Entry[]> {
    const deliveries = entries.map(({ delivery }) => delivery);
    const held = await idsStillHeld(this.parts.database, deliveries);
    const remaining = entries.filter(({ delivery }) => held.has(delivery.id));
    // A conflict that no lost claim explains may be one that lasts.
    if (failure instanceof Conflict && remaining.length === entries.length) await sleep(LINGER_MS);
    return remaining;
  }

  /** A result that cannot be stored must not take the others with it. */
  async #isolate(entries: Entry[], err: unknown): Promise<void> {
    if (entries.length > 1) for (const entry of entries) await this.#record([entry]);
    else this.parts.log.error({ delivery: entries[0]?.delivery.id, err }, "result not recorded");
  }

  async #commit(entries: Entry[]): Promise<void> {
    const { results, onWaiting } = this.parts;
    const attempts: Attempted[] = [];
    const untried: PendingDelivery[] = [];
    for (const { delivery, attempted } of entries) {
      if (attempted) attempts.push(attempted);
      else untried.push(delivery);
    }
    await results.commit(attempts, untried);
    for (const { lane, delivery, attempted } of entries) {
      const ending = attempted?.ending;
      if (!ending) onWaiting(lane, delivery.dueAt);
      else if (ending.status === "pending" || delivery.line) onWaiting(lane, ending.at);
    }
  }
}
