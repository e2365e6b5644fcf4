import type { Bulk, Database, Step } from "../database.js";
import type { Erasable } from "../erasure.js";
import { sql } from "../sql.js";
import { after, DOCUMENT_SIZE, type Position } from "./documents.js";
import { RECORD_KEY, type RecordKey, SWEPT_VERSION } from "./records.js";
import type { Subject } from "./subjects.js";

export interface Removal extends RecordKey, Subject {
  readonly id: string;
  /** An expiry leaves the events, which have a retention of their own. */
  readonly cause: "erasure" | "expiry";
}

export type ErasableDocument = Erasable & RecordKey & { pageOrder: number };

const REMOVAL = { tenant_ref: "integer", kind: "text", id: "text", cause: "text" } as const;
const EMPTIED = { version: "integer", changed_at: "integer", state: "text" } as const;

const INSERT_REMOVALS: Bulk = {
  action: "insert",
  table: "waybill.removals",
  set: REMOVAL,
  onMiss: "ignore",
};

const DELETE_REMOVALS: Bulk = {
  action: "delete",
  table: "waybill.removals",
  match: REMOVAL,
  onMiss: "ignore",
};

const EMPTY_DOCUMENTS: Bulk = {
  action: "update",
  table: "waybill.documents",
  match: RECORD_KEY,
  set: {
    ...EMPTIED,
    result_run: "integer",
    template_group: "text",
    extraction_data: "bytes",
    value_data: "bytes",
  },
  onMiss: "ignore",
};

const EMPTY_LINKS: Bulk = {
  action: "update",
  table: "waybill.links",
  match: { tenant_ref: "integer", document_id: "text" },
  set: EMPTIED,
  onMiss: "ignore",
};

const DELETE_DOCUMENTS: Bulk = {
  action: "delete",
  table: "waybill.documents",
  match: RECORD_KEY,
  onMiss: "ignore",
};

const ERASABLE = sql`
  SELECT tenant_ref AS "tenantRef", id, page_order AS "pageOrder", ${DOCUMENT_SIZE} AS size,
    0 AS "deliveryCount"
  FROM waybill.documents`;

const rowOf = ({ tenantRef, kind, id, cause }: Removal): (string | number)[] => [
  tenantRef,
  kind,
  id,
  cause,
];

export function beginRemoval(removal: Removal): Step {
  return { bulk: INSERT_REMOVALS, rows: [rowOf(removal)] };
}

export function endRemovals(removals: readonly Removal[]): Step {
  return { bulk: DELETE_REMOVALS, rows: removals.map(rowOf) };
}

export function readRemovals(database: Database, limit: number): Promise<Removal[]> {
  return database.read(sql`
    SELECT tenant_ref AS "tenantRef", kind, id, cause FROM waybill.removals LIMIT ${limit}`);
}

/** Includes those that are gone, whose events may not be. */
export function readDocumentsOfTask(
  database: Database,
  { tenantRef, id }: RecordKey,
  position: Position | undefined,
  limit: number,
): Promise<ErasableDocument[]> {
  return database.read(sql`
    ${ERASABLE} WHERE tenant_ref = ${tenantRef} AND task_id = ${id} ${after(position)}
    ORDER BY page_order, id LIMIT ${limit}`);
}

export function emptyDocuments(keys: readonly RecordKey[]): Step {
  const nothing = [SWEPT_VERSION, null, null, 0, null, null, null];
  return { bulk: EMPTY_DOCUMENTS, rows: keys.map((it) => [it.tenantRef, it.id, ...nothing]) };
}

export function emptyLinksOf(documents: readonly RecordKey[]): Step {
  const rows = documents.map(({ tenantRef, id }) => [tenantRef, id, SWEPT_VERSION, null, null]);
  return { bulk: EMPTY_LINKS, rows };
}

export function readDocumentsOfTenant(
  database: Database,
  tenantRef: number,
  limit: number,
): Promise<ErasableDocument[]> {
  return database.read(sql`${ERASABLE} WHERE tenant_ref = ${tenantRef} LIMIT ${limit}`);
}

export function deleteDocuments(keys: readonly RecordKey[]): Step {
  return { bulk: DELETE_DOCUMENTS, rows: keys.map(({ tenantRef, id }) => [tenantRef, id]) };
}

export function deleteSomeTasksLinksAndTrails(tenantRef: number, limit: number): Step[] {
  return [sql`waybill.tasks`, sql`waybill.links`, sql`waybill.report_trail`].map((table) => {
    const rows = sql`FROM ${table} WHERE tenant_ref = ${tenantRef}`;
    return sql`DELETE ${rows} AND id IN (SELECT id ${rows} LIMIT ${limit})`;
  });
}
