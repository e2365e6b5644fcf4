import { systemClock } from "../../src/base/clock.js";
import { Ids } from "../../src/base/ids.js";
import type { Database } from "../../src/store/database.js";
import { type EndpointRow, insertEndpoint, readEndpoints } from "../../src/store/endpoints.js";
import { type EventRow, insertEvents } from "../../src/store/events.js";
import { insertPending, type PendingDelivery, UNCLAIMED } from "../../src/store/queue.js";
import type { AttemptResult } from "../../src/store/results.js";
import { insertTenant, readTenants, type TenantRow } from "../../src/store/tenants.js";

export const ids = new Ids(systemClock);

export async function addTenant(database: Database, id = "acme") {
  await database.commit([insertTenant(id, "{}", 1)]);
  return (await readTenants(database, [id]))[0] as TenantRow;
}

export async function addEndpoint(database: Database, tenant: TenantRow, id = "main") {
  const content = { disabledReason: null, settings: "{}", sealed: "" };
  await database.commit([insertEndpoint(tenant.ref, id, content, 1)]);
  return (await readEndpoints(database, [tenant.ref])).at(-1) as EndpointRow;
}

export function eventRow(tenantRef: number, changes: Partial<EventRow> = {}): EventRow {
  return {
    id: ids.next(),
    tenantRef,
    tenantVersion: 1,
    type: "order.paid",
    origin: "published",
    resourceId: null,
    idempotencyKey: null,
    deliveryCount: 1,
    data: Buffer.from("{}"),
    ...changes,
  };
}

/** Stores an event and its one delivery for each of `changes`. */
export async function addDeliveries(
  database: Database,
  { tenantRef, ref, epoch }: EndpointRow,
  changes: Partial<PendingDelivery>[],
) {
  const events = changes.map(() => eventRow(tenantRef));
  const deliveries = events.map(
    (event, index): PendingDelivery => ({
      tenantRef,
      id: ids.next(),
      eventId: event.id,
      eventType: event.type,
      endpointRef: ref,
      kind: "first",
      variant: 0,
      epoch,
      size: event.data.length,
      claim: UNCLAIMED,
      dueAt: index,
      attemptCount: 0,
      earlyProbes: 0,
      line: null,
      ...changes[index],
    }),
  );
  await database.commit([insertEvents(events), insertPending(deliveries)]);
  return deliveries;
}

export function resultOf(
  delivery: PendingDelivery,
  status: AttemptResult["status"],
  at = 5000,
): AttemptResult {
  const attempt = {
    statusCode: status === "succeeded" ? 200 : 500,
    outcome: status === "succeeded" ? "succeeded" : "http_error",
    startedAt: 1000,
    durationMs: 20,
    errorMessage: null,
    responseBody: Buffer.from([0, 255]),
  };
  return { delivery, attempt, status, at };
}
