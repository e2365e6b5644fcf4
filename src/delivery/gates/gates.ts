import { Batcher } from "../../base/batcher.js";
import type { Log } from "../../base/log.js";
import { endpointByRef, type Tenant } from "../../directory/tenant.js";
import type { ClaimParts } from "../claim-round.js";
import { type Lane, NEVER } from "../lane.js";
import { Gate } from "./gate.js";
import { gateRound } from "./gate-round.js";
import type { Owners } from "./owners.js";

const GATES_PER_ROUND = 100;

export interface GatesParts extends ClaimParts {
  owners: Owners;
  log: Log;
  /** The lane has an unclaimed delivery in the database, due at this time. */
  expect(lane: Lane, dueAt: number): void;
  /** The lane may now be able to start or claim more. */
  wake(lane: Lane): void;
}

/**
 * Gives a gate to each lane whose endpoint has a limit, an order or a circuit that is not closed.
 * Those lanes claim in rounds of their own, so that no other lane waits for them.
 */
export class Gates {
  readonly #due = new Set<Gate>();
  readonly #rounds = new Batcher<Gate>((gates) => this.#runRound(gates), {
    maxWeight: GATES_PER_ROUND,
  });
  readonly #loading = new Set<Lane>();
  #isStopping = false;

  constructor(private readonly parts: GatesParts) {}

  /** Adds, updates or removes the lane's gate, to suit this version of its tenant. */
  fit(lane: Lane, tenant: Tenant): void {
    const { clock, wake } = this.parts;
    if (lane.gate && lane.gate.tenantVersion >= tenant.version) return;
    const endpoint = endpointByRef(tenant, lane.endpointRef);
    if (!endpoint?.isGated) this.#remove(lane);
    else if (lane.gate) lane.gate.update(endpoint, tenant.version);
    else lane.gate = new Gate(lane, endpoint, tenant.version, clock, () => wake(lane));
  }

  /** Call once a second. An idle lane loses its gate, and any node may then own the endpoint. */
  tend(lane: Lane): void {
    if (!lane.gate) return;
    if (lane.isIdle) this.#remove(lane);
    else this.review(lane, lane.gate.tenantVersion);
  }

  #remove(lane: Lane): void {
    lane.gate?.cancelTimer();
    lane.gate?.tenure?.release();
    lane.gate = undefined;
  }

  /** This node has stored a delivery for the lane, which another node may own. */
  announce(lane: Lane, tenant: Tenant): void {
    this.fit(lane, tenant);
    if (lane.gate && !this.isOwned(lane.gate)) this.parts.owners.hint();
  }

  /** The database has shown this version of the lane's tenant. */
  review(lane: Lane, tenantVersion: number): void {
    const { gate } = lane;
    if (gate) gate.hasAsked = false;
    if (gate && gate.tenantVersion >= tenantVersion) this.offer(gate);
    else void this.#refit(lane);
  }

  isOwned({ tenure }: Gate): boolean {
    return tenure?.claim === this.parts.membership.claim;
  }

  /** Gives the gate a turn, if it has any use for one. */
  offer(gate: Gate): void {
    if (this.#due.has(gate) || !this.#mayClaim(gate)) return;
    if (this.isOwned(gate)) {
      this.#due.add(gate);
      this.#rounds.add(gate);
    } else if (!gate.hasAsked && !gate.isAsking) {
      void this.#ask(gate);
    }
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const { gate } of this.parts.lanes.all()) gate?.cancelTimer();
    await this.#rounds.idle();
  }

  #mayClaim(gate: Gate): boolean {
    if (this.#isStopping || gate.lane.gate !== gate) return false;
    return gate.wantsToClaim && this.parts.membership.holdsLease();
  }

  async #ask(gate: Gate): Promise<void> {
    gate.hasAsked = gate.isAsking = true;
    const tenure = await this.parts.owners.acquire(gate.endpoint);
    gate.isAsking = false;
    if (gate.lane.gate !== gate) return tenure?.release();
    if (tenure) gate.takeOver(tenure);
    this.offer(gate);
  }

  async #refit(lane: Lane): Promise<void> {
    const { directory, lanes, wake } = this.parts;
    if (this.#loading.has(lane)) return;
    this.#loading.add(lane);
    try {
      const tenant = await directory.load(lane.tenantId);
      // The lane may have been dropped as idle meanwhile.
      const current = lanes.get(lane.tenantId, lane.tenantRef, lane.endpointRef);
      if (tenant?.ref === lane.tenantRef) this.fit(current, tenant);
      else this.#remove(current);
      wake(current);
    } catch {
      // The database is away. The next survey reviews the lane again.
    } finally {
      this.#loading.delete(lane);
    }
  }

  async #runRound(offered: Gate[]): Promise<void> {
    const { expect, wake, log } = this.parts;
    for (const gate of offered) this.#due.delete(gate);
    const gates = offered.filter((gate) => this.#mayClaim(gate) && this.isOwned(gate));
    const parts = {
      ...this.parts,
      onLeft: ({ lane }: Gate, dueAt: number) => expect(lane, dueAt),
      onOutdated: ({ lane }: Gate) => void this.#refit(lane),
    };
    const advanced = await gateRound(parts, gates).catch((err: unknown): Gate[] => {
      log.warn({ err }, "waiting deliveries could not be claimed");
      return [];
    });
    const now = this.parts.clock.now();
    for (const gate of gates) {
      gate.lane.readingFrom = NEVER;
      // If nothing could be taken, trying again is of no use until something changes.
      if (advanced.includes(gate) || (!gate.probes && gate.lane.dueAt > now)) wake(gate.lane);
    }
  }
}
