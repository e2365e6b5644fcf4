import type { Clock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import { endpointByRef, type Tenant } from "../directory/tenant.js";
import type { Courier, Parcel } from "../events/courier.js";
import { type Database, StorageUnavailable } from "../store/database.js";
import { AT_ONCE, type PendingDelivery, UNCLAIMED } from "../store/queue.js";
import type { Attempts, Ending } from "./attempt.js";
import { Backlog } from "./backlog.js";
import { Bodies } from "./bodies.js";
import type { Owners } from "./gates/owners.js";
import type { Job, Lane } from "./lane.js";
import { Lanes } from "./lanes.js";
import type { Membership } from "./membership.js";
import { Recorder } from "./recorder.js";
import type { Results } from "./results.js";

/** A new delivery may overtake waiting ones until they have waited this long. */
const OVERTAKING_MS = 100;

export interface DispatcherParts {
  database: Database;
  directory: Directory;
  membership: Membership;
  owners: Owners;
  attempts: Attempts;
  results: Results;
  clock: Clock;
  log: Log;
}

/** Takes each delivery that this node claims through its lane: ready, in flight, recorded. */
export class Dispatcher implements Courier {
  readonly #lanes = new Lanes();
  readonly #backlog: Backlog;
  readonly #recorder: Recorder;
  #inFlight = 0;
  #isStopping = false;
  #onDrained: (() => void) | undefined;

  constructor(private readonly parts: DispatcherParts) {
    const lanes = this.#lanes;
    this.#backlog = new Backlog({
      ...parts,
      lanes,
      onClaimed: (lane, job) => this.#add(lane, job),
      onUnusable: (lane, delivery) => this.#handBack(lane, [{ delivery }]),
      onDoubt: (lane, delivery) => this.#doubt(lane, delivery),
      wake: (lane) => this.#wake(lane),
    });
    this.#recorder = new Recorder({
      ...parts,
      // The lane that held the delivery may have been dropped as idle since.
      onWaiting: ({ tenantId, tenantRef, endpointRef }, dueAt) =>
        this.#backlog.note(lanes.get(tenantId, tenantRef, endpointRef), dueAt),
    });
  }

  reserve(parcels: readonly Parcel[]): void {
    const { membership, clock } = this.parts;
    if (this.#isStopping || !membership.holdsLease()) return;
    const overdue = clock.now() - OVERTAKING_MS;
    for (const parcel of parcels) {
      const { delivery, payload } = parcel;
      const lane = this.#laneOf(parcel);
      if (lane.gate || parcel.endpoint.isGated) continue;
      if (!payload || (lane.waitingSince < overdue && delivery.kind !== "test")) continue;
      if (!this.#lanes.admit(lane, delivery.size)) continue;
      delivery.claim = membership.claim;
      membership.count(delivery.claim, 1);
    }
  }

  withdraw(parcels: readonly Parcel[], error: unknown): void {
    const { membership } = this.parts;
    for (const parcel of parcels) {
      const { delivery } = parcel;
      if (delivery.claim === UNCLAIMED) continue;
      const lane = this.#laneOf(parcel);
      if (error instanceof StorageUnavailable) this.#doubt(lane, delivery);
      membership.count(delivery.claim, -1);
      this.#release(lane, delivery.size);
    }
  }

  dispatch(parcels: readonly Parcel[]): void {
    const bodies = new Bodies();
    for (const parcel of parcels) {
      const { tenant, delivery, endpoint, payload } = parcel;
      const lane = this.#laneOf(parcel);
      if (delivery.claim === UNCLAIMED || !payload) {
        if (lane.gate || endpoint.isGated) this.#backlog.gates.announce(lane, tenant);
        this.#backlog.note(lane, delivery.dueAt);
      } else {
        const body = bodies.of(payload, endpoint.profile, tenant.id);
        this.#add(lane, { delivery, tenantVersion: tenant.version, body });
      }
    }
  }

  /** Call every `SURVEY_EVERY_MS`. */
  async tend(): Promise<void> {
    for (const lane of this.#lanes.all()) {
      lane.age();
      if (lane.room < 0) this.#handBack(lane, lane.ready.splice(lane.room));
      this.#advance(lane);
      this.#backlog.gates.tend(lane);
      if (lane.isIdle) this.#lanes.drop(lane);
    }
    await this.survey();
  }

  /** Looks for work that other nodes have left waiting. */
  survey(): Promise<void> {
    return this.#backlog.survey();
  }

  /** Starts no more attempts, and resolves once those in flight have ended. */
  async drain(): Promise<void> {
    this.#isStopping = true;
    for (const lane of this.#lanes.all()) this.#advance(lane);
    await this.#backlog.stop();
    if (this.#inFlight === 0) return;
    await new Promise<void>((resolve) => {
      this.#onDrained = resolve;
    });
  }

  /** Call once it has drained, and nothing more can be dispatched. */
  close(): Promise<void> {
    return this.#recorder.stop();
  }

  #laneOf({ tenant, delivery }: Parcel): Lane {
    return this.#lanes.get(tenant.id, tenant.ref, delivery.endpointRef);
  }

  #add(lane: Lane, job: Job): void {
    if (job.delivery.dueAt === AT_ONCE) lane.ready.unshift(job);
    else lane.ready.push(job);
    this.#advance(lane);
  }

  #wake(lane: Lane): void {
    this.#advance(lane);
    this.#backlog.offer(lane);
  }

  /** Starts as many of the lane's ready deliveries as it has slots for. */
  #advance(lane: Lane): void {
    const { directory, membership } = this.parts;
    if (this.#isStopping) this.#handBack(lane, lane.ready.splice(0));
    if (lane.ready.length === 0 || !lane.hasFreeSlot || !membership.holdsLease()) return;
    const tenant = directory.trusted(lane.tenantId);
    if (tenant) this.#startReady(lane, tenant);
    else if (!lane.isLoading) void this.#loadThenAdvance(lane);
  }

  #startReady(lane: Lane, tenant: Tenant): void {
    const endpoint = endpointByRef(tenant, lane.endpointRef);
    while (lane.hasFreeSlot) {
      const job = lane.ready.shift();
      if (!job) return;
      // After any change, only a new claim can tell whether the delivery is still to be made.
      const isCurrent =
        job.tenantVersion === tenant.version && job.delivery.claim === this.parts.membership.claim;
      const { gate } = lane;
      if (!endpoint || !isCurrent || (gate && !this.#backlog.gates.isOwned(gate))) {
        this.#handBack(lane, [job]);
      } else if (!gate || gate.mayStart()) {
        this.#start(lane, job, endpoint);
      } else {
        lane.ready.unshift(job);
        return;
      }
    }
  }

  async #loadThenAdvance(lane: Lane): Promise<void> {
    lane.isLoading = true;
    try {
      const tenant = await this.parts.directory.load(lane.tenantId);
      if (!tenant) this.#handBack(lane, lane.ready.splice(0));
    } catch {
      // The database is away. The lane is advanced again when it is next tended.
      return;
    } finally {
      lane.isLoading = false;
    }
    this.#advance(lane);
  }

  #start(lane: Lane, job: Job, endpoint: Endpoint): void {
    const onSent = lane.gate?.start(job.delivery);
    const onEnd = (ending: Ending): void => {
      onSent?.();
      this.#finish(lane, endpoint, ending);
    };
    try {
      this.parts.attempts.make(job, lane.tenantId, endpoint, onEnd, onSent);
      lane.inFlight++;
      this.#inFlight++;
    } catch (err) {
      onSent?.();
      // Only a damaged endpoint row gets here. The delivery stays claimed, and so is not lost.
      this.parts.log.error({ delivery: job.delivery.id, err }, "attempt could not start");
      this.parts.membership.count(job.delivery.claim, -1);
      this.#lanes.release(lane, job.delivery.size);
    }
  }

  #finish(lane: Lane, endpoint: Endpoint, ending: Ending): void {
    const { delivery, attempt } = ending;
    lane.learn(attempt.outcome);
    lane.inFlight--;
    this.#recorder.add({
      lane,
      delivery,
      attempted: { tenantId: lane.tenantId, endpoint, ending },
    });
    this.#release(lane, delivery.size);
    this.#advance(lane);
    if (--this.#inFlight === 0) this.#onDrained?.();
  }

  /** The commit of its claim has failed. On a shared database, only the answer may have been lost. */
  #doubt(lane: Lane, delivery: PendingDelivery): void {
    const { database, membership } = this.parts;
    if (database.exclusive) return;
    membership.doubt(delivery.claim);
    membership.count(delivery.claim, 1);
    this.#recorder.add({ lane, delivery });
  }

  #handBack(lane: Lane, jobs: readonly Pick<Job, "delivery">[]): void {
    for (const { delivery } of jobs) {
      this.#recorder.add({ lane, delivery });
      this.#release(lane, delivery.size);
    }
  }

  #release(lane: Lane, size: number): void {
    this.#lanes.release(lane, size);
    this.#backlog.offer(lane);
  }
}
