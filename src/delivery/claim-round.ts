import type { Clock } from "../base/clock.js";
import type { Directory } from "../directory/directory.js";
import { endpointByRef, type Tenant } from "../directory/tenant.js";
import { type Database, type Step, StorageUnavailable } from "../store/database.js";
import { readPayloads } from "../store/events.js";
import {
  type Candidate,
  type PendingDelivery,
  passClaims,
  readNextInLine,
} from "../store/queue.js";
import { Bodies } from "./bodies.js";
import type { Job, Lane } from "./lane.js";
import type { Lanes } from "./lanes.js";
import type { Membership } from "./membership.js";

export interface ClaimParts {
  database: Database;
  directory: Directory;
  membership: Membership;
  lanes: Lanes;
  clock: Clock;
  onClaimed(lane: Lane, job: Job): void;
  /** It is claimed and has its capacity, but what it takes to send it could not be read. */
  onUnusable(lane: Lane, delivery: PendingDelivery): void;
  /** The commit of its claim failed, yet may have been applied. */
  onDoubt(lane: Lane, delivery: PendingDelivery): void;
}

/** A lane, and at most how many deliveries it takes in this round. */
export interface Turn {
  readonly lane: Lane;
  count: number;
}

/** A delivery that has its capacity. */
export interface Choice {
  readonly lane: Lane;
  readonly delivery: Candidate;
}

/** Reads one more than each lane can take, to learn when its next delivery is due. */
async function choose(
  { database, lanes, clock }: ClaimParts,
  turns: readonly Turn[],
  onLeft: (lane: Lane, dueAt: number) => void,
): Promise<Choice[]> {
  const open = new Map(turns.map((turn) => [turn.lane.endpointRef, turn]));
  const wanted = turns.map(({ lane: { tenantRef, endpointRef, readingFrom }, count }) => ({
    tenantRef,
    endpointRef,
    count: count + 1,
    from: readingFrom,
  }));
  const candidates = await readNextInLine(database, wanted);
  const now = clock.now();
  const choices: Choice[] = [];
  for (const delivery of candidates) {
    const turn = open.get(delivery.endpointRef);
    if (!turn) continue;
    if (turn.count-- > 0 && delivery.dueAt <= now && lanes.admit(turn.lane, delivery.size)) {
      choices.push({ lane: turn.lane, delivery });
    } else {
      open.delete(delivery.endpointRef);
      onLeft(turn.lane, delivery.dueAt);
    }
  }
  return choices;
}

async function tenantsOf(
  directory: Directory,
  choices: readonly Choice[],
): Promise<Map<number | undefined, Tenant | undefined>> {
  const oneForEachTenant = new Map(choices.map((choice) => [choice.lane.tenantRef, choice]));
  const tenants = await Promise.all(
    Array.from(oneForEachTenant.values(), ({ lane, delivery }) => {
      const known = directory.remembered(lane.tenantId);
      const isCurrent = known?.ref === lane.tenantRef && known.version >= delivery.tenantVersion;
      return isCurrent ? known : directory.load(lane.tenantId);
    }),
  );
  return new Map(tenants.map((tenant) => [tenant?.ref, tenant]));
}

/** Leaves out what has been erased or deleted since it was chosen. */
async function prepare(
  { database, directory }: ClaimParts,
  choices: readonly Choice[],
): Promise<{ choice: Choice; job: Job }[]> {
  const deliveries = choices.map(({ delivery }) => delivery);
  const [payloadOf, tenants] = await Promise.all([
    readPayloads(database, deliveries),
    tenantsOf(directory, choices),
  ]);
  const bodies = new Bodies();
  return choices.flatMap((choice) => {
    const { delivery } = choice;
    const tenant = tenants.get(delivery.tenantRef);
    const endpoint = tenant && endpointByRef(tenant, delivery.endpointRef);
    const payload = payloadOf(delivery);
    if (!endpoint || !payload) return [];
    const body = bodies.of(payload, endpoint.profile, tenant.id);
    return { choice, job: { delivery, tenantVersion: delivery.tenantVersion, body } };
  });
}

/** Gives the choices that no other node took first. */
async function commitClaims(
  parts: ClaimParts,
  choices: readonly Choice[],
  claim: number,
  steps: readonly Step[],
): Promise<Choice[]> {
  const claimed = choices.map(({ lane, delivery }) => ({ lane, delivery: { ...delivery, claim } }));
  try {
    const deliveries = choices.map(({ delivery }) => delivery);
    const [result] = await parts.database.commit([passClaims(deliveries, claim), ...steps]);
    const missed = new Set(result?.missed);
    return claimed.filter((_, index) => !missed.has(index));
  } catch (error) {
    if (error instanceof StorageUnavailable) {
      for (const { lane, delivery } of claimed) parts.onDoubt(lane, delivery);
    }
    throw error;
  }
}

/** Leaves out the choices whose endpoint turns out to need a gate. */
async function withoutGated(
  parts: ClaimParts,
  choices: Choice[],
  onGated: (lane: Lane, tenant: Tenant, dueAt: number) => void,
): Promise<Choice[]> {
  const release = ({ lane, delivery }: Choice): void => parts.lanes.release(lane, delivery.size);
  const tenants = await tenantsOf(parts.directory, choices).catch((error: unknown) => {
    choices.forEach(release);
    throw error;
  });
  return choices.filter((choice) => {
    const { lane, delivery } = choice;
    const tenant = tenants.get(lane.tenantRef);
    if (!tenant || !endpointByRef(tenant, lane.endpointRef)?.isGated) return true;
    release(choice);
    onGated(lane, tenant, delivery.dueAt);
    return false;
  });
}

/**
 * Claims due deliveries for many lanes in one commit. `onLeft` hears of what each lane still has
 * waiting. Resolves to false if there was nothing that any of them could take.
 */
export async function claimRound(
  parts: ClaimParts,
  turns: readonly Turn[],
  onLeft: (lane: Lane, dueAt: number) => void,
  onGated: (lane: Lane, tenant: Tenant, dueAt: number) => void,
): Promise<boolean> {
  // All nodes lock rows in the same order, so they never deadlock.
  const inOrder = turns.toSorted((a, b) => a.lane.endpointRef - b.lane.endpointRef);
  const choices = await withoutGated(parts, await choose(parts, inOrder, onLeft), onGated);
  if (choices.length > 0) await claimChoices(parts, choices);
  return choices.length > 0;
}

/**
 * Commits the claims, with any other steps. Payloads are read only afterwards, so a node that loses
 * a race has wasted little.
 */
export async function claimChoices(
  parts: ClaimParts,
  choices: readonly Choice[],
  steps: readonly Step[] = [],
): Promise<void> {
  const { membership, lanes, onClaimed, onUnusable } = parts;
  const { claim } = membership;
  const reserved = new Map(choices.map((choice) => [choice.delivery.id, choice]));
  const unused = new Set<Choice>();
  membership.count(claim, reserved.size);
  try {
    for (const choice of await commitClaims(parts, choices, claim, steps)) {
      reserved.delete(choice.delivery.id);
      unused.add(choice);
    }
    for (const { choice, job } of await prepare(parts, [...unused])) {
      unused.delete(choice);
      onClaimed(choice.lane, job);
    }
  } finally {
    membership.count(claim, -reserved.size);
    for (const { lane, delivery } of reserved.values()) lanes.release(lane, delivery.size);
    for (const { lane, delivery } of unused) onUnusable(lane, delivery);
  }
}
