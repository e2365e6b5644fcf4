import { SECOND } from "../base/clock.js";
import { MIB } from "../base/sizes.js";
import { keepInFront, PARKED_PER_STEP, sift } from "../delivery/gates/heads.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import { requestBody } from "../events/body.js";
import { Conflict, type Database } from "../store/database.js";
import { readPayloads } from "../store/events.js";
import { markFetched } from "../store/pull.js";
import { AT_ONCE, PARKED, type PendingDelivery, readNextInLine } from "../store/queue.js";
import { checkVersions } from "../store/tenants.js";
import { readAllowance } from "./limits.js";
import type { PullParts } from "./parts.js";
import { printReceipt } from "./receipt.js";

const ANSWER_BYTES = 4 * MIB;

export interface Fetched {
  delivery: PendingDelivery;
  receipt: string;
  /** `[name, value, ...]` */
  headers: string[];
  body: Buffer;
  timeoutSeconds: number;
}

function dueThatFit(candidates: readonly PendingDelivery[], now: number): PendingDelivery[] {
  let bytes = 0;
  return candidates.filter(({ size, dueAt }, index) => {
    bytes += size;
    return dueAt <= now && (index === 0 || bytes <= ANSWER_BYTES);
  });
}

/** The first deliveries that the endpoint's order lets go. */
async function readHeads(
  database: Database,
  endpoint: Endpoint,
  count: number,
): Promise<PendingDelivery[]> {
  const wanted = { tenantRef: endpoint.row.tenantRef, endpointRef: endpoint.row.ref, count };
  for (;;) {
    const read = await readNextInLine(database, [wanted]);
    const open = read.filter(({ dueAt }) =>
      endpoint.isLiningUp ? dueAt === AT_ONCE : dueAt < PARKED,
    );
    const { heads, steps } = await sift(database, endpoint, open);
    if (steps.length > 0) await database.commit(steps);
    if (steps.length === 0 || heads.length >= count) return heads.slice(0, count);
    wanted.count = Math.max(count, PARKED_PER_STEP);
  }
}

/** Starts an attempt for each delivery that is due. Conflicts if others got to all of them first. */
export async function fetchDue(
  { database, attempts, clock }: PullParts,
  tenant: Tenant,
  endpoint: Endpoint,
  limit: number,
): Promise<Fetched[]> {
  const allowance = await readAllowance(database, endpoint, clock.now());
  const count = Math.min(limit, allowance.count);
  if (count <= 0) return [];
  const due = dueThatFit(await readHeads(database, endpoint, count), clock.now());
  if (due.length === 0) return [];
  const payloadOf = await readPayloads(database, due);

  const { profile, timeoutSeconds } = endpoint;
  const fetchedAt = clock.now();
  const results = await database.commit([
    checkVersions([tenant]),
    ...allowance.spend(due.length),
    keepInFront(endpoint, due),
    markFetched(due, fetchedAt, fetchedAt + Math.ceil(timeoutSeconds * SECOND)),
  ]);
  const marked = results.at(-1);
  const missed = new Set(marked?.missed);
  if (missed.size === due.length) throw new Conflict();

  return due.flatMap((delivery, index) => {
    const payload = payloadOf(delivery);
    if (!payload || missed.has(index)) return [];
    const body = requestBody(profile, tenant.id, payload);
    const attemptNumber = delivery.attemptCount + 1;
    return {
      delivery,
      receipt: printReceipt({ deliveryId: delivery.id, attemptNumber, fetchedAt }),
      headers: attempts.sign(tenant.id, endpoint, delivery, body, fetchedAt),
      body,
      timeoutSeconds,
    };
  });
}
