import type { Step } from "../../store/database.js";
import {
  AT_ONCE,
  type Candidate,
  PARKED,
  readNewestDue,
  readNextInLine,
} from "../../store/queue.js";
import { type Choice, type ClaimParts, claimChoices } from "../claim-round.js";
import { NEVER } from "../lane.js";
import type { Gate } from "./gate.js";
import { keepInFront, PARKED_PER_STEP, sift } from "./heads.js";
import { PROBE_CHOICE } from "./probes.js";

export interface GateRoundParts extends ClaimParts {
  /** The gate's lane has an unclaimed delivery that is due at this time. */
  onLeft(gate: Gate, dueAt: number): void;
  onOutdated(gate: Gate): void;
}

interface Reading {
  readonly gate: Gate;
  readonly tenantRef: number;
  readonly endpointRef: number;
  readonly count: number;
  readonly isProbe: boolean;
}

function beginReading(gate: Gate): Reading {
  const { lane, wantsProbe: isProbe } = gate;
  const { tenantRef, endpointRef } = lane;
  const wanted = isProbe ? PROBE_CHOICE : Math.max(gate.room, 1) + 1;
  lane.readingFrom = lane.dueAt;
  lane.dueAt = NEVER;
  const count = gate.isParking ? Math.max(wanted, PARKED_PER_STEP) : wanted;
  return { gate, tenantRef, endpointRef, count, isProbe };
}

async function readCandidates(
  { database, clock }: ClaimParts,
  readings: readonly Reading[],
): Promise<Map<number, Candidate[]>> {
  const fromTheEnd = readings.filter(({ gate, isProbe }) => isProbe && gate.probes?.wantsNewest);
  const [newest, oldest] = await Promise.all([
    readNewestDue(database, fromTheEnd, clock.now()),
    readNextInLine(database, readings),
  ]);
  const found = new Map(readings.map(({ endpointRef }) => [endpointRef, [] as Candidate[]]));
  for (const delivery of new Map([...newest, ...oldest].map((it) => [it.id, it])).values()) {
    if (delivery.dueAt < PARKED) found.get(delivery.endpointRef)?.push(delivery);
  }
  return found;
}

function takeProbe({ lanes }: ClaimParts, { probes, lane }: Gate, heads: Candidate[]): Candidate[] {
  const probe = probes?.choose(heads);
  return probe && lanes.admit(lane, probe.size) ? [probe] : [];
}

function takeDue(parts: GateRoundParts, gate: Gate, heads: Candidate[]): Candidate[] {
  const now = parts.clock.now();
  const left = heads.findIndex(({ dueAt, size }) => {
    const mayGo = dueAt === AT_ONCE || (dueAt <= now && gate.room > 0);
    return !mayGo || !parts.lanes.admit(gate.lane, size);
  });
  const firstLeft = heads[left];
  if (!firstLeft) return heads;
  parts.onLeft(gate, firstLeft.dueAt);
  return heads.slice(0, left);
}

/**
 * Claims what the gates let through, in one commit, and parks what their order holds back. Gives
 * the gates for which reading again at once may find more.
 */
export async function gateRound(parts: GateRoundParts, gates: readonly Gate[]): Promise<Gate[]> {
  const readings = gates.map(beginReading);
  const found = await readCandidates(parts, readings);
  const sifted = await Promise.all(
    readings.map(async (reading) => {
      const { endpoint, tenantVersion } = reading.gate;
      const read = found.get(reading.endpointRef) ?? [];
      return { ...reading, read, tenantVersion, ...(await sift(parts.database, endpoint, read)) };
    }),
  );

  const choices: Choice[] = [];
  const moves: Step[] = [];
  const advanced: Gate[] = [];
  for (const { gate, count, isProbe, read, tenantVersion, heads, steps } of sifted) {
    const [first, last] = [read[0], read[count - 1]];
    if (isProbe && gate.probes) gate.probes.foundNothing = !first;
    if (!first) continue;
    if (first.tenantVersion !== tenantVersion || gate.tenantVersion !== tenantVersion) {
      parts.onLeft(gate, first.dueAt);
      parts.onOutdated(gate);
      continue;
    }
    const taken = isProbe ? takeProbe(parts, gate, heads) : takeDue(parts, gate, heads);
    gate.isParking = steps.length > 0;
    if (heads.length === 0) parts.onLeft(gate, first.dueAt);
    if (last) parts.onLeft(gate, last.dueAt);
    if (gate.isParking || taken.length > 0) advanced.push(gate);
    choices.push(...taken.map((delivery) => ({ lane: gate.lane, delivery })));
    moves.push(...steps, keepInFront(gate.endpoint, taken));
  }
  if (advanced.length > 0) await claimChoices(parts, choices, moves);
  return advanced;
}
