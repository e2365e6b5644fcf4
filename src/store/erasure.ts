import type { Bulk, Database, Query, Step } from "./database.js";
import { releaseBehind } from "./lines.js";
import { required, sql } from "./sql.js";

/** Every table whose rows belong to an event, by `event_id`, and go with it. */
const EVENT_TABLES = [
  "pending",
  "finished",
  "attempts",
  "redeliveries",
  "event_variants",
  "event_subjects",
];

/** Every other table whose rows belong to a tenant, by `tenant_ref`. Each holds few of them. */
const SMALL_TENANT_TABLES = [
  "api_keys",
  "console_tokens",
  "endpoints",
  "endpoint_health",
  "endpoint_history",
  "credit_cycles",
  "credit_settings",
  "mail",
];

/** An event, with what decides how much work erasing it is. */
export interface Erasable {
  id: string;
  size: number;
  deliveryCount: number;
}

export const ERASABLE_COLUMNS = sql`
  e.id, length(e.data) AS size, e.delivery_count AS "deliveryCount"`;

const table = (name: string): Query => ({ text: `waybill.${name}`, values: [] });

function deleteBy(name: string, column: string): Bulk {
  return {
    action: "delete",
    table: table(name).text,
    match: { [column]: "uuid" },
    onMiss: "ignore",
  };
}

const DELETE_EVENTS = [
  deleteBy("events", "id"),
  ...EVENT_TABLES.map((name) => deleteBy(name, "event_id")),
];

/** Erases the events with their deliveries, attempts and stored answers. */
export function eraseEvents(ids: readonly string[]): Step[] {
  const rows = ids.map((id) => [id]);
  const deletions = DELETE_EVENTS.map((bulk) => ({ bulk, rows }));
  return ids.length === 0 ? deletions : [releaseBehind(ids), ...deletions];
}

/** PostgreSQL makes a join of NOT EXISTS, which stale statistics can turn into a walk of the table. */
const isNone = (rows: Query): Query => sql`(SELECT 1 FROM ${rows} LIMIT 1) IS NULL`;

function hasExpired(cutoff: number): Query {
  return sql`
    ${isNone(sql`waybill.pending WHERE event_id = e.id`)} AND
    ${isNone(sql`waybill.finished WHERE event_id = e.id AND finished_at > ${cutoff}`)}`;
}

/** The next events between two ids, and whether each has been finished since before `cutoff`. */
export function readOldEvents(
  database: Database,
  { afterId, beforeId }: { afterId: string; beforeId: string },
  cutoff: number,
  limit: number,
): Promise<(Erasable & { expired: number })[]> {
  return database.scan(sql`
    SELECT ${ERASABLE_COLUMNS}, CASE WHEN ${hasExpired(cutoff)} THEN 1 ELSE 0 END AS expired
    FROM waybill.events e WHERE e.id > ${afterId} AND e.id < ${beforeId}
    ORDER BY e.id LIMIT ${limit}`);
}

/**
 * Judges each event again, since a redelivery may have come after it was read. PostgreSQL does not
 * show the deletion one that commits while it runs, so the next step looks for that, and conflicts.
 */
export function eraseExpired(firstId: string, lastId: string, cutoff: number): Step[] {
  const orphans = (name: string): Query => sql`
    ${table(name)} AS part WHERE part.event_id BETWEEN ${firstId} AND ${lastId}
      AND ${isNone(sql`waybill.events WHERE id = part.event_id`)}`;
  return [
    sql`
      DELETE FROM waybill.events AS e
      WHERE e.id BETWEEN ${firstId} AND ${lastId} AND ${hasExpired(cutoff)}`,
    required(sql`
      SELECT 1 WHERE ${isNone(orphans("pending"))}
        AND ${isNone(sql`${orphans("finished")} AND finished_at > ${cutoff}`)}`),
    ...EVENT_TABLES.map((name) => sql`DELETE FROM ${orphans(name)}`),
  ];
}

export function readErasedTenants(
  database: Database,
): Promise<{ ref: number; erasedAt: number }[]> {
  return database.read(sql`
    SELECT ref, erased_at AS "erasedAt" FROM waybill.tenants WHERE erased_at IS NOT NULL`);
}

export function readTenantEvents(
  database: Database,
  tenantRef: number,
  afterId: string,
  limit: number,
): Promise<Erasable[]> {
  return database.scan(sql`
    SELECT ${ERASABLE_COLUMNS} FROM waybill.events e
    WHERE e.tenant_ref = ${tenantRef} AND e.id > ${afterId} ORDER BY e.id LIMIT ${limit}`);
}

export function eraseSmallTenantRows(tenantRef: number): Step[] {
  return SMALL_TENANT_TABLES.map(
    (name) => sql`DELETE FROM ${table(name)} WHERE tenant_ref = ${tenantRef}`,
  );
}

export function dropTenantRow(ref: number): Step {
  return sql`DELETE FROM waybill.tenants WHERE ref = ${ref}`;
}
