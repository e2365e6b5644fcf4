import { firstIdAt } from "../base/ids.js";
import type { Bulk, Database, Lookup, Query, Step } from "./database.js";
import { and, sql } from "./sql.js";

/**
 * `reported` events are the built-in ones, which follow from the platform's reports. An `example`
 * is a test that has the shape of one.
 */
export type EventOrigin = "published" | "reported" | "test" | "example";

export const isTest = (origin: EventOrigin): boolean => origin === "test" || origin === "example";

export interface EventRow {
  id: string;
  tenantRef: number;
  /** The version of the tenant whose endpoints it was matched with. */
  tenantVersion: number;
  type: string;
  origin: EventOrigin;
  resourceId: string | null;
  idempotencyKey: string | null;
  /** How many deliveries it got when it was accepted. */
  deliveryCount: number;
  /** A JSON object, exactly as it was written. */
  data: Buffer;
}

/** Data that some endpoints get in place of the event's own, which is variant 0. */
export interface VariantRow {
  eventId: string;
  variant: number;
  data: Buffer;
}

export interface PayloadKey {
  tenantRef: number;
  eventId: string;
  variant: number;
}

/** An event, with the data of one of its variants. */
export type PayloadRow = Pick<EventRow, "id" | "type" | "origin" | "resourceId" | "data"> & {
  variant: number;
};

export type EventSummary = Omit<EventRow, "data"> & { size: number };

export interface Period {
  since?: number | undefined;
  /** Not included. */
  until?: number | undefined;
}

export interface EventFilter extends Period {
  type?: string | undefined;
  resourceId?: string | undefined;
}

const INSERT_EVENTS: Bulk = {
  action: "insert",
  table: "waybill.events",
  set: {
    id: "uuid",
    tenant_ref: "integer",
    tenant_version: "integer",
    type: "text",
    origin: "text",
    resource_id: "text",
    idempotency_key: "text",
    delivery_count: "integer",
    data: "bytes",
  },
  onMiss: "conflict",
};

const INSERT_VARIANTS: Bulk = {
  action: "insert",
  table: "waybill.event_variants",
  set: { event_id: "uuid", variant: "integer", data: "bytes" },
  onMiss: "conflict",
};

const CHECK_EVENTS: Bulk = {
  action: "check",
  table: "waybill.events",
  match: { id: "uuid" },
  onMiss: "conflict",
};

const COLUMNS = sql`
  id, tenant_ref AS "tenantRef", tenant_version AS "tenantVersion", type, origin,
  resource_id AS "resourceId", idempotency_key AS "idempotencyKey", delivery_count AS "deliveryCount"`;

const BY_IDEMPOTENCY_KEY: Lookup<"tenantRef" | "key"> = {
  arguments: { tenantRef: "integer", key: "text" },
  text: `
    SELECT ${COLUMNS.text}, data FROM waybill.events
    WHERE tenant_ref = @tenantRef AND idempotency_key = @key`,
};

const PAYLOAD: Lookup<keyof PayloadKey> = {
  arguments: { tenantRef: "integer", eventId: "uuid", variant: "integer" },
  text: `
    SELECT e.id, e.type, e.origin, e.resource_id AS "resourceId", @variant AS variant,
      coalesce(v.data, e.data) AS data
    FROM waybill.events e
    LEFT JOIN waybill.event_variants v ON v.event_id = e.id AND v.variant = @variant
    WHERE e.id = @eventId AND e.tenant_ref = @tenantRef`,
};

const SIZE: Lookup<"tenantRef" | "eventId"> = {
  arguments: { tenantRef: "integer", eventId: "uuid" },
  text: `
    SELECT id, length(data) AS size FROM waybill.events
    WHERE id = @eventId AND tenant_ref = @tenantRef`,
};

/** Conflicts if an idempotency key is taken. */
export function insertEvents(events: readonly EventRow[]): Step {
  const rows = events.map((event) => [
    event.id,
    event.tenantRef,
    event.tenantVersion,
    event.type,
    event.origin,
    event.resourceId,
    event.idempotencyKey,
    event.deliveryCount,
    event.data,
  ]);
  return { bulk: INSERT_EVENTS, rows };
}

export function insertVariants(variants: readonly VariantRow[]): Step {
  const rows = variants.map(({ eventId, variant, data }) => [eventId, variant, data]);
  return { bulk: INSERT_VARIANTS, rows };
}

/** Conflicts if one of the events has been erased. */
export function checkEvents(ids: readonly string[]): Step {
  return { bulk: CHECK_EVENTS, rows: ids.map((id) => [id]) };
}

export function findByIdempotencyKeys(
  database: Database,
  keys: readonly { tenantRef: number; key: string }[],
): Promise<EventRow[]> {
  return database.readEach(BY_IDEMPOTENCY_KEY, keys);
}

/** Reads each distinct payload once. The result finds nothing for an event that is erased. */
export async function readPayloads(
  database: Database,
  keys: readonly PayloadKey[],
): Promise<(key: PayloadKey) => PayloadRow | undefined> {
  const distinct = new Map(keys.map((key) => [key.eventId + key.variant, key]));
  const rows = await database.readEach<PayloadRow, keyof PayloadKey>(PAYLOAD, [
    ...distinct.values(),
  ]);
  const found = new Map(rows.map((row) => [row.id + row.variant, row]));
  return ({ eventId, variant }) => found.get(eventId + variant);
}

/** The bytes of each event's own data, by its id. */
export async function readPayloadSizes(
  database: Database,
  keys: readonly PayloadKey[],
): Promise<Map<string, number>> {
  const rows: { id: string; size: number }[] = await database.readEach(SIZE, keys);
  return new Map(rows.map(({ id, size }) => [id, size]));
}

export async function readEvent(
  database: Database,
  tenantRef: number,
  id: string,
): Promise<EventRow | undefined> {
  const [event] = await database.read<EventRow>(sql`
    SELECT ${COLUMNS}, data FROM waybill.events WHERE id = ${id} AND tenant_ref = ${tenantRef}`);
  return event;
}

/** Narrows a query to the ids that were made in the period, and that come before `beforeId`. */
export function idsWithin(column: Query, { since, until }: Period, beforeId?: string): Query {
  const untilId = until === undefined ? undefined : firstIdAt(until);
  // An index range has one upper end, so only the nearer one is given.
  const [end] = [untilId, beforeId].sort();
  return sql`
    ${and(since, (time) => sql`${column} >= ${firstIdAt(time)}`)}
    ${and(end, (id) => sql`${column} < ${id}`)}`;
}

export function listEvents(
  database: Database,
  tenantRef: number,
  filter: EventFilter,
  beforeId: string | undefined,
  limit: number,
): Promise<EventSummary[]> {
  return database.scan(sql`
    SELECT ${COLUMNS}, length(data) AS size FROM waybill.events
    WHERE tenant_ref = ${tenantRef} ${idsWithin(sql`id`, filter, beforeId)}
      ${and(filter.type, (type) => sql`type = ${type}`)}
      ${and(filter.resourceId, (id) => sql`resource_id = ${id}`)}
    ORDER BY id DESC LIMIT ${limit}`);
}
