import type { Refusal } from "../../base/refusal.js";
import { MIB } from "../../base/sizes.js";
import type { Bulk, Database, Step } from "../database.js";
import { readQueue } from "../read-queue.js";
import { and, required, sql } from "../sql.js";
import { bigints } from "./nodes.js";

export interface OutboxRow {
  id: string;
  tenantRef: number;
  /** Null if the tenant has been erased since. */
  tenantId: string | null;
  type: string;
  resourceId: string | null;
  idempotencyKey: string | null;
  data: Buffer;
}

export interface RejectedRow extends Omit<OutboxRow, "tenantRef" | "tenantId" | "data"> {
  tenantId: string;
  code: string;
  message: string;
  /** Null for the rows that follow a full page. */
  data: Buffer | null;
}

/** One of `count` parts that the tenants are dealt into. */
export interface Share {
  index: number;
  count: number;
}

const MOST_ROWS = 1000;
const MOST_BYTES = 2 * MIB;

const TAKE: Bulk = {
  action: "delete",
  table: "waybill.outbox",
  match: { id: "uuid" },
  onMiss: "conflict",
};

const RESERVE: Bulk = {
  action: "insert",
  table: "waybill.reserved_types",
  set: { type: "text" },
  onMiss: "conflict",
};

/** The share's next rows, oldest first: as many as suit one commit, and at least one. */
export function readOutbox(
  database: Database,
  share: Share,
  afterId: string,
): Promise<OutboxRow[]> {
  const query = sql`
    SELECT o.id, tenant_ref AS "tenantRef", type, resource_id AS "resourceId",
      idempotency_key AS "idempotencyKey", data,
      (SELECT id FROM waybill.tenants WHERE ref = tenant_ref AND erased_at IS NULL) AS "tenantId"
    FROM (
      SELECT *, sum(length(data)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - length(data) AS ahead
      FROM waybill.outbox WHERE id > ${afterId} AND tenant_ref % ${share.count} = ${share.index}
      ORDER BY id LIMIT ${MOST_ROWS}
    ) o WHERE ahead < ${MOST_BYTES} ORDER BY o.id`;
  return readQueue(database, query);
}

/** Conflicts if another node has taken a row, or if its tenant's id may mean another tenant now. */
export function takeFromOutbox(rows: readonly OutboxRow[]): Step[] {
  const tenants = bigints(new Set(rows.map(({ tenantRef }) => tenantRef)));
  return [
    required(sql`
      SELECT 1 WHERE NOT EXISTS (
        SELECT FROM waybill.tenants WHERE erased_at IS NOT NULL AND ref = ANY (${tenants}))`),
    { bulk: TAKE, rows: rows.map(({ id }) => [id]) },
  ];
}

export function dropFromOutbox(id: string): Step {
  return sql`DELETE FROM waybill.outbox WHERE id = ${id}`;
}

/** Conflicts if another node has taken or rejected the row. */
export function rejectFromOutbox(id: string, { code, message }: Refusal): Step[] {
  return [
    sql`
      INSERT INTO waybill.outbox_rejected SELECT *, ${code}, ${message} FROM waybill.outbox
      WHERE id = ${id} ON CONFLICT DO NOTHING`,
    { bulk: TAKE, rows: [[id]] },
  ];
}

/** Newest first. */
export function listRejected(
  database: Database,
  filter: Partial<{ tenantRef: number; type: string; beforeId: string }>,
  limit: number,
): Promise<RejectedRow[]> {
  return database.scan(sql`
    SELECT id, "tenantId", type, resource_id AS "resourceId", idempotency_key AS "idempotencyKey",
      code, message,
      CASE WHEN sum(length(data)) OVER (ORDER BY id DESC) - length(data) < ${MOST_BYTES} THEN data END AS data
    FROM (
      SELECT r.*, t.id AS "tenantId"
      FROM waybill.outbox_rejected r JOIN waybill.tenants t ON t.ref = r.tenant_ref
      WHERE t.erased_at IS NULL ${and(filter.tenantRef, (ref) => sql`r.tenant_ref = ${ref}`)}
        ${and(filter.type, (type) => sql`r.type = ${type}`)}
        ${and(filter.beforeId, (id) => sql`r.id < ${id}`)}
      ORDER BY r.id DESC LIMIT ${limit}
    ) page ORDER BY id DESC`);
}

/** Erases some rejected events that are older than `beforeId`, or whose tenant is erased. */
export function eraseRejected(beforeId: string): Step {
  return sql`
    DELETE FROM waybill.outbox_rejected WHERE id IN (
      SELECT id FROM waybill.outbox_rejected WHERE id < ${beforeId} OR NOT EXISTS (
        SELECT FROM waybill.tenants WHERE ref = tenant_ref AND erased_at IS NULL)
      ORDER BY id LIMIT ${MOST_ROWS})`;
}

/** Tells `waybill.publish` which types to refuse. */
export function reserveTypes(types: readonly string[]): Step[] {
  return [
    sql`DELETE FROM waybill.reserved_types`,
    { bulk: RESERVE, rows: types.map((type) => [type]) },
  ];
}
