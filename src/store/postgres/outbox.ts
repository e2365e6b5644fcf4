import type { Refusal } from "../../base/refusal.js";
import type { Bulk, Database, Step } from "../database.js";
import { required, sql } from "../sql.js";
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

/** One of `count` parts that the tenants are dealt into. */
export interface Share {
  index: number;
  count: number;
}

const MOST_ROWS = 1000;
const MOST_BYTES = 2 * 2 ** 20;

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
  return database.read(sql`
    SELECT o.id, tenant_ref AS "tenantRef", type, resource_id AS "resourceId",
      idempotency_key AS "idempotencyKey", data,
      (SELECT id FROM waybill.tenants WHERE ref = tenant_ref AND erased_at IS NULL) AS "tenantId"
    FROM (
      SELECT *, sum(length(data)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) - length(data) AS ahead
      FROM waybill.outbox WHERE id > ${afterId} AND tenant_ref % ${share.count} = ${share.index}
      ORDER BY id LIMIT ${MOST_ROWS}
    ) o WHERE ahead < ${MOST_BYTES} ORDER BY o.id`);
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

export function rejectFromOutbox(id: string, { code, message }: Refusal): Step {
  return sql`
    WITH taken AS (DELETE FROM waybill.outbox WHERE id = ${id} RETURNING *)
    INSERT INTO waybill.outbox_rejected SELECT *, ${code}, ${message} FROM taken`;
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
