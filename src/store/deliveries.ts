import type { Database, Lookup, Query } from "./database.js";
import { idsWithin, type Period } from "./events.js";
import { type DeliveryKind, IS_FETCHED, IS_HELD, IS_UNCLAIMED, PARKED } from "./queue.js";
import type { Attempt } from "./results.js";
import { and, sql } from "./sql.js";

export const DELIVERY_STATUSES = ["pending", "succeeded", "failed", "cancelled"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** A delivery as history shows it, whether its row is in `pending` or in `finished`. */
export interface DeliveryRow {
  tenantRef: number;
  id: string;
  eventId: string;
  eventType: string;
  endpointRef: number;
  endpointId: string;
  kind: DeliveryKind;
  variant: number;
  status: DeliveryStatus;
  attemptCount: number;
  lastStatusCode: number | null;
  dueAt: number | null;
  finishedAt: number | null;
}

export type AttemptRow = Attempt & { deliveryId: string; number: number };

export interface DeliveryFilter extends Period {
  id?: string | undefined;
  /** The oldest id to look at. It must lie within the period. */
  fromId?: string | undefined;
  endpointId?: string | undefined;
  eventId?: string | undefined;
  eventType?: string | undefined;
  status?: DeliveryStatus | undefined;
}

const SHARED_COLUMNS = sql`
  d.tenant_ref AS "tenantRef", d.id, d.event_id AS "eventId", d.event_type AS "eventType",
  d.endpoint_ref AS "endpointRef", e.id AS "endpointId", d.kind, d.variant,
  d.attempt_count AS "attemptCount"`;

const IS_LIVE = sql`d.epoch = e.epoch`;

// CROSS JOIN makes SQLite walk the deliveries, in the order of their key, and look endpoints up.
const FROM_PENDING = sql`
  SELECT ${SHARED_COLUMNS}, d.last_status_code AS "lastStatusCode",
    CASE WHEN ${IS_LIVE} THEN 'pending' ELSE 'cancelled' END AS status,
    CASE WHEN ${IS_LIVE} AND d.due_at < ${PARKED} THEN d.due_at END AS "dueAt",
    CASE WHEN NOT ${IS_LIVE} THEN e.cancelled_at END AS "finishedAt"
  FROM waybill.pending d CROSS JOIN waybill.endpoints e WHERE e.ref = d.endpoint_ref`;

const SELECT_FINISHED = sql`
  SELECT ${SHARED_COLUMNS}, d.status_code AS "lastStatusCode", d.status,
    CAST(NULL AS bigint) AS "dueAt", d.finished_at AS "finishedAt"`;

const FROM_FINISHED = sql`
  ${SELECT_FINISHED}
  FROM waybill.finished d CROSS JOIN waybill.endpoints e WHERE e.ref = d.endpoint_ref`;

// SQLite takes the partial index only for a table of which the query needs nothing else: here, k.
const FROM_UNSUCCESSFUL = sql`
  ${SELECT_FINISHED}
  FROM waybill.finished k CROSS JOIN waybill.finished d CROSS JOIN waybill.endpoints e
  WHERE d.tenant_ref = k.tenant_ref AND d.id = k.id AND e.ref = d.endpoint_ref
    AND k.status <> 'succeeded'`;

/** What each status asks of the two tables. `<> 'succeeded'` lets a query use the partial index. */
const STATUS_CONDITIONS: Record<DeliveryStatus | "any", { pending?: Query; finished?: Query }> = {
  any: { pending: sql``, finished: sql`` },
  pending: { pending: sql`AND ${IS_LIVE}` },
  succeeded: { finished: sql`AND d.status = 'succeeded'` },
  failed: { finished: sql`AND d.status <> 'succeeded' AND d.status = 'failed'` },
  cancelled: {
    pending: sql`AND NOT ${IS_LIVE}`,
    finished: sql`AND d.status <> 'succeeded' AND d.status = 'cancelled'`,
  },
};

const ATTEMPT_COLUMNS = `
  status_code AS "statusCode", outcome, started_at AS "startedAt", duration_ms AS "durationMs",
  error_message AS "errorMessage", response_body AS "responseBody"`;

const ATTEMPTS: Lookup<"tenantRef" | "id" | "eventId"> = {
  arguments: { tenantRef: "integer", id: "uuid", eventId: "uuid" },
  text: `
    SELECT delivery_id AS "deliveryId", number, ${ATTEMPT_COLUMNS} FROM waybill.attempts
    WHERE event_id = @eventId AND delivery_id = @id
    UNION ALL
    SELECT id, attempt_count, ${ATTEMPT_COLUMNS} FROM waybill.finished
    WHERE tenant_ref = @tenantRef AND id = @id AND outcome IS NOT NULL
    ORDER BY number`,
};

/** Seldom true, and quick to judge, so it spares a walk through the tenant's whole backlog. */
function hasCancelledInQueue(tenantRef: number): Query {
  const isCancelled = sql`c.tenant_ref = ${tenantRef} AND p.endpoint_ref = c.ref AND p.epoch < c.epoch`;
  const held = (claim: Query): Query => sql`
    EXISTS (SELECT 1 FROM waybill.pending p CROSS JOIN waybill.endpoints c WHERE ${claim} AND ${isCancelled})`;
  return sql`(
    EXISTS (SELECT 1 FROM waybill.endpoints c WHERE c.tenant_ref = ${tenantRef} AND c.epoch > (
      SELECT min(p.epoch) FROM waybill.pending p WHERE ${IS_UNCLAIMED} AND p.endpoint_ref = c.ref))
    OR ${held(IS_HELD)} OR ${held(IS_FETCHED)})`;
}

/** One statement reads both tables, so a delivery that moves between them is seen exactly once. */
function selectDeliveries(
  tenantRef: number,
  filter: DeliveryFilter,
  beforeId: string | undefined,
  limit: number,
): Query {
  const endpointRefs = (id: string): Query =>
    sql`SELECT ref FROM waybill.endpoints WHERE tenant_ref = ${tenantRef} AND id = ${id}`;
  // An event's own index is the short way. Adding 0 keeps a planner from walking the tenant's instead.
  const offIndex = filter.eventId === undefined ? sql`` : sql`+ 0`;
  // An index range has one lower end.
  const period = filter.fromId === undefined ? filter : { until: filter.until };
  const newestBy = (walked: Query): Query => sql`
    AND ${walked}.tenant_ref ${offIndex} = ${tenantRef}
    ${idsWithin(sql`${walked}.id`, period, beforeId)}
    ${and(filter.fromId, (id) => sql`${walked}.id >= ${id}`)}
    ${and(filter.id, (id) => sql`d.id = ${id}`)}
    ${and(filter.eventId, (id) => sql`d.event_id = ${id}`)}
    ${and(filter.eventType, (type) => sql`d.event_type = ${type}`)}
    ${and(filter.endpointId, (id) => sql`d.endpoint_ref IN (${endpointRefs(id)})`)}
    ORDER BY ${walked}.id DESC LIMIT ${limit}`;

  const { status = "any" } = filter;
  const { pending, finished } = STATUS_CONDITIONS[status];
  const gate = status === "cancelled" ? sql`AND ${hasCancelledInQueue(tenantRef)}` : sql``;
  const fromPending = sql`${FROM_PENDING} ${gate} ${pending ?? sql``} ${newestBy(sql`d`)}`;
  const fromFinished =
    (status === "failed" || status === "cancelled") && filter.eventId === undefined
      ? sql`${FROM_UNSUCCESSFUL} AND k.status = ${status} ${newestBy(sql`k`)}`
      : sql`${FROM_FINISHED} ${finished ?? sql``} ${newestBy(sql`d`)}`;
  if (!finished) return fromPending;
  if (!pending) return fromFinished;
  return sql`
    SELECT * FROM (${fromPending}) p UNION ALL SELECT * FROM (${fromFinished}) f
    ORDER BY id DESC LIMIT ${limit}`;
}

export function listDeliveries(
  database: Database,
  tenantRef: number,
  filter: DeliveryFilter,
  beforeId: string | undefined,
  limit: number,
): Promise<DeliveryRow[]> {
  return database.scan(selectDeliveries(tenantRef, filter, beforeId, limit));
}

/** The id at which a list has walked `depth` rows of one table, or nothing if it ends before that. */
export async function readIdAtDepth(
  database: Database,
  tenantRef: number,
  filter: DeliveryFilter,
  beforeId: string | undefined,
  depth: number,
): Promise<string | undefined> {
  const { status = "any" } = filter;
  const { pending, finished } = STATUS_CONDITIONS[status];
  const walk = (table: Query, condition: Query): Promise<{ id: string }[]> =>
    database.scan(sql`
      SELECT d.id FROM ${table} d
      WHERE d.tenant_ref = ${tenantRef} ${idsWithin(sql`d.id`, filter, beforeId)} ${condition}
      ORDER BY d.id DESC LIMIT 1 OFFSET ${depth - 1}`);
  const ends = await Promise.all([
    pending && status !== "cancelled" ? walk(sql`waybill.pending`, sql``) : [],
    finished ? walk(sql`waybill.finished`, finished) : [],
  ]);
  return ends
    .flat()
    .map(({ id }) => id)
    .sort()
    .at(-1);
}

export async function readDelivery(
  database: Database,
  tenantRef: number,
  which: { id: string } | { eventId: string },
): Promise<DeliveryRow | undefined> {
  const [row] = await database.read<DeliveryRow>(selectDeliveries(tenantRef, which, undefined, 1));
  return row;
}

/** Each delivery's attempts, oldest first. */
export function readAttempts(
  database: Database,
  deliveries: readonly Pick<DeliveryRow, "tenantRef" | "id" | "eventId">[],
): Promise<AttemptRow[]> {
  return database.readEach(ATTEMPTS, deliveries);
}

/** The settings of the delivery's endpoint, which outlive the endpoint's deletion. */
export async function readEndpointSettings(
  database: Database,
  { tenantRef, endpointRef }: DeliveryRow,
): Promise<string | undefined> {
  const [row] = await database.read<{ settings: string }>(sql`
    SELECT settings FROM waybill.endpoints WHERE tenant_ref = ${tenantRef} AND ref = ${endpointRef}`);
  return row?.settings;
}
