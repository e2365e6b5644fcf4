import { Batcher } from "../base/batcher.js";
import { SECOND } from "../base/clock.js";
import type { Tenant } from "../directory/tenant.js";
import { readBacklogs } from "../store/queue.js";
import { claimRound, type Turn } from "./claim-round.js";
import { Gates, type GatesParts } from "./gates/gates.js";
import { type Lane, NEVER } from "./lane.js";
import { shareRound } from "./round-shares.js";

export const SURVEY_EVERY_MS = SECOND;
/** Work that is due later than this is left to a later survey, so no timer is ever long. */
const HORIZON_MS = 2 * SURVEY_EVERY_MS;
const MOST_PER_ROUND = 1000;

/**
 * Decides when lanes claim the deliveries that wait in the database: retries, and whatever found no
 * room when it came.
 */
export class Backlog {
  readonly gates: Gates;
  /** Lanes with work that is due, in the order of their turns. */
  readonly #due = new Set<Lane>();
  readonly #rounds = new Batcher<void>(() => this.#runRound());
  #isRoundRequested = false;
  #isStopping = false;

  constructor(private readonly parts: Omit<GatesParts, "expect">) {
    this.gates = new Gates({ ...parts, expect: (lane, dueAt) => this.#expect(lane, dueAt) });
  }

  /** The lane has an unclaimed delivery in the database, due at this time. */
  note(lane: Lane, dueAt: number): void {
    this.#expect(lane, dueAt);
    this.offer(lane);
  }

  /** Gives the lane a turn as soon as it has work that is due. Call whenever capacity is freed. */
  offer(lane: Lane): void {
    if (this.#isStopping) return;
    if (lane.gate) this.gates.offer(lane.gate);
    if (lane.dueAt !== NEVER && !lane.timer) {
      const wait = lane.dueAt - this.parts.clock.now();
      if (wait > 0) lane.timer = this.parts.clock.after(wait, () => this.#wake(lane));
      else if (!lane.gate) this.#due.add(lane);
    }
    if (this.#due.size === 0 || this.#isRoundRequested) return;
    this.#isRoundRequested = true;
    this.#rounds.add();
  }

  /** Finds the work that this node has not been told of. */
  async survey(): Promise<void> {
    const { database, lanes } = this.parts;
    for (const backlog of await readBacklogs(database)) {
      const { tenantId, tenantRef, endpointRef, dueAt, isPull } = backlog;
      // An open circuit is probed also while nothing is due.
      const isOpen = backlog.circuit === "open";
      if (isPull || dueAt === null || !(isOpen || this.#isNear(dueAt))) continue;
      const lane = lanes.get(tenantId, tenantRef, endpointRef);
      this.note(lane, dueAt);
      if (isOpen || lane.gate) this.gates.review(lane, backlog.tenantVersion);
    }
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const lane of this.parts.lanes.all()) lane.timer?.cancel();
    await Promise.all([this.gates.stop(), this.#rounds.idle()]);
  }

  #isNear(dueAt: number): boolean {
    return dueAt <= this.parts.clock.now() + HORIZON_MS;
  }

  #expect(lane: Lane, dueAt: number): void {
    if (this.#isNear(dueAt)) lane.expect(dueAt);
  }

  #wake(lane: Lane): void {
    lane.timer = undefined;
    this.offer(lane);
  }

  async #runRound(): Promise<void> {
    const { membership, lanes, clock, log } = this.parts;
    this.#isRoundRequested = false;
    if (this.#isStopping || !membership.holdsLease()) return;
    const turns = shareRound(this.#takeTurns(), Math.min(MOST_PER_ROUND, lanes.freeUnits));
    if (turns.length === 0) return;
    const leftDue = new Set<Lane>();
    const startedAt = clock.now();
    const onLeft = (lane: Lane, dueAt: number): void => {
      if (dueAt <= startedAt) leftDue.add(lane);
      this.#expect(lane, dueAt);
    };
    const onGated = (lane: Lane, tenant: Tenant, dueAt: number): void => {
      this.gates.fit(lane, tenant);
      this.note(lane, dueAt);
    };
    const hasClaimed = await claimRound(this.parts, turns, onLeft, onGated).catch(
      (err: unknown) => {
        log.warn({ err }, "waiting deliveries could not be claimed");
        return false;
      },
    );
    for (const { lane } of turns) {
      lane.readingFrom = NEVER;
      // If nothing found room, trying again is of no use until capacity is freed.
      if (hasClaimed || !leftDue.has(lane)) this.offer(lane);
    }
  }

  /** A lane that holds deliveries is offered again as they end. One that holds none keeps its place. */
  *#takeTurns(): Generator<Turn> {
    for (const lane of this.#due) {
      const count = lane.gate ? 0 : this.parts.lanes.roomFor(lane);
      if (count > 0 || lane.held > 0 || lane.gate) this.#due.delete(lane);
      if (count <= 0) continue;
      lane.readingFrom = lane.dueAt;
      lane.dueAt = NEVER;
      yield { lane, count };
    }
  }
}
