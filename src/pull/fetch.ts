import { SECOND } from "../base/clock.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import { requestBody } from "../events/body.js";
import { Conflict } from "../store/database.js";
import { readPayloads } from "../store/events.js";
import { markFetched } from "../store/pull.js";
import { type PendingDelivery, readNextInLine } from "../store/queue.js";
import { checkVersions } from "../store/tenants.js";
import type { PullParts } from "./parts.js";
import { printReceipt } from "./receipt.js";

const ANSWER_BYTES = 4 * 2 ** 20;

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

/** Starts an attempt for each delivery that is due. Conflicts if others got to all of them first. */
export async function fetchDue(
  { database, attempts, clock }: PullParts,
  tenant: Tenant,
  endpoint: Endpoint,
  limit: number,
): Promise<Fetched[]> {
  const wanted = { tenantRef: tenant.ref, endpointRef: endpoint.row.ref, count: limit };
  const due = dueThatFit(await readNextInLine(database, [wanted]), clock.now());
  if (due.length === 0) return [];
  const payloadOf = await readPayloads(database, due);

  const { profile, timeoutSeconds } = endpoint;
  const fetchedAt = clock.now();
  const [, marked] = await database.commit([
    checkVersions([tenant]),
    markFetched(due, fetchedAt, fetchedAt + Math.ceil(timeoutSeconds * SECOND)),
  ]);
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
