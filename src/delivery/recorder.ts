import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "../base/batcher.js";
import type { Log } from "../base/log.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { OperationalEvent, OperationalEvents } from "../events/operational.js";
import type { Tallies } from "../stats/tallies.js";
import { Conflict, type Database, type Step, StorageUnavailable } from "../store/database.js";
import { keepEndpointHistory } from "../store/endpoint-history.js";
import { disableEndpoint } from "../store/endpoints.js";
import { type PendingDelivery, passClaims, UNCLAIMED } from "../store/queue.js";
import { idsStillHeld, recordResults } from "../store/results.js";
import { outdateTenant } from "../store/tenants.js";
import type { Ending } from "./attempt.js";
import type { Lane } from "./lane.js";
import type { Membership } from "./membership.js";
import { deliveryFailed } from "./news.js";

/** The reason of an endpoint that has answered 410. */
const GONE = "gone";
/** Results that wait this long share the pages that they write to. */
const LINGER_MS = 15;
const OUTAGE_PAUSE_MS = 250;

/** The end of a claim: an attempt's result, or a delivery handed back untried. */
export interface Entry {
  readonly lane: Lane;
  readonly delivery: PendingDelivery;
  readonly attempted?: { ending: Ending; endpoint: Endpoint };
}

export interface RecorderParts {
  database: Database;
  directory: Directory;
  membership: Membership;
  operationalEvents: OperationalEvents;
  tallies: Tallies;
  log: Log;
  /** A delivery is in the database again, unclaimed and due at this time. */
  onWaiting(lane: Lane, dueAt: number): void;
}

/** An entry as storing it needs it. A pull endpoint has no lane. */
type Ended = Omit<Entry, "lane"> & { readonly lane: Pick<Lane, "tenantId"> };

function stepsFor(entries: readonly Ended[]): Step[] {
  const endings: Ending[] = [];
  const untried: PendingDelivery[] = [];
  const disablings = new Map<Endpoint, Step[]>();
  for (const { delivery, attempted } of entries) {
    if (!attempted) {
      untried.push(delivery);
      continue;
    }
    const { ending, endpoint } = attempted;
    endings.push(ending);
    if (!ending.disablesEndpoint) continue;
    const steps = [
      outdateTenant(delivery.tenantRef),
      disableEndpoint(endpoint.row, GONE, ending.at),
      ...keepEndpointHistory(delivery.tenantRef),
    ];
    disablings.set(endpoint, steps);
  }
  const handBack = passClaims(untried, UNCLAIMED);
  return [...[...disablings.values()].flat(), ...recordResults(endings), handBack];
}

function failuresAmong(entries: readonly Ended[]): OperationalEvent[] {
  const failures: OperationalEvent[] = [];
  for (const { lane, delivery, attempted } of entries) {
    if (attempted?.ending.status !== "failed" || delivery.kind === "test") continue;
    failures.push(deliveryFailed(lane.tenantId, attempted.endpoint, attempted.ending));
  }
  return failures;
}

/** The one way that attempts are stored, with all that follows from them. */
export async function commitEntries(
  {
    operationalEvents,
    directory,
    tallies,
  }: Pick<RecorderParts, "operationalEvents" | "directory" | "tallies">,
  entries: readonly Ended[],
): Promise<void> {
  const endings: Ending[] = [];
  for (const { attempted } of entries) if (attempted) endings.push(attempted.ending);
  try {
    await operationalEvents.commit(stepsFor(entries), failuresAmong(entries));
  } finally {
    for (const { lane, attempted } of entries) {
      if (attempted?.ending.disablesEndpoint) directory.forget(lane.tenantId);
    }
  }
  tallies.add(endings);
}

/** Ends claims in batches. Through an outage it keeps what it has, and goes on trying. */
export class Recorder {
  readonly #batches = new Batcher<Entry>((entries) => this.#end(entries), {
    lingerMs: LINGER_MS,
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
    const { onWaiting } = this.parts;
    await commitEntries(this.parts, entries);
    for (const { lane, delivery, attempted } of entries) {
      if (!attempted) onWaiting(lane, delivery.dueAt);
      else if (attempted.ending.status === "pending" || delivery.line)
        onWaiting(lane, attempted.ending.at);
    }
  }
}
