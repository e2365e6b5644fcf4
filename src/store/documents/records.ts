import type { Bulk, Columns, Database, Lookup, Query } from "../database.js";
import { sql } from "../sql.js";

/** Tasks, documents and links are records: the platform names them, and a version guards them. */
export interface RecordKey {
  tenantRef: number;
  id: string;
}

export interface RecordRow extends RecordKey {
  version: number;
  /** Null, like `state`, once the record is gone. */
  changedAt: number | null;
  /** JSON text. */
  state: string | null;
}

/** A row to write has the tenant, the id, the version that was read, and then what is set. */
export interface RecordTable {
  readonly insert: Bulk;
  readonly update: Bulk;
  readonly check: Bulk;
}

export const RECORD_KEY = { tenant_ref: "integer", id: "text" } as const;
export const RECORD_COLUMNS = `tenant_ref AS "tenantRef", id, version, changed_at AS "changedAt", state`;

/** The version that a record gets when it goes with its task or document. Nobody has read it. */
export const SWEPT_VERSION = -1;

export function recordTable(table: string, columns: Columns): RecordTable {
  const set: Columns = { version: "integer", changed_at: "integer", state: "text", ...columns };
  const match: Columns = { ...RECORD_KEY, version: "integer" };
  return {
    insert: { action: "insert", table, set: { ...RECORD_KEY, ...set }, onMiss: "conflict" },
    update: { action: "update", table, match, set, onMiss: "conflict" },
    check: { action: "check", table, match, onMiss: "conflict" },
  };
}

function byKey(table: string): Lookup<keyof RecordKey> {
  return {
    arguments: { tenantRef: "integer", id: "text" },
    text: `SELECT ${RECORD_COLUMNS} FROM ${table} WHERE tenant_ref = @tenantRef AND id = @id`,
  };
}

export const TASKS = recordTable("waybill.tasks", {});
export const LINKS = recordTable("waybill.links", { document_id: "text" });
const TASK_BY_KEY = byKey("waybill.tasks");
const LINK_BY_KEY = byKey("waybill.links");

export function readTasks(database: Database, keys: readonly RecordKey[]): Promise<RecordRow[]> {
  return database.readEach(TASK_BY_KEY, keys);
}

export function readLinks(database: Database, keys: readonly RecordKey[]): Promise<RecordRow[]> {
  return database.readEach(LINK_BY_KEY, keys);
}

const AGING: Record<"task" | "document", Query> = {
  task: sql`waybill.tasks r WHERE`,
  // A task's documents go with it, and a change to one of them is a change to the task.
  document: sql`waybill.documents r WHERE r.task_id IS NULL AND`,
};

export function readUnchangedSince(
  database: Database,
  kind: "task" | "document",
  cutoff: number,
  limit: number,
): Promise<{ tenantId: string; id: string }[]> {
  const tenantId = sql`
    (SELECT t.id FROM waybill.tenants t WHERE t.ref = r.tenant_ref AND t.erased_at IS NULL)`;
  return database.scan(sql`
    SELECT ${tenantId} AS "tenantId", r.id FROM ${AGING[kind]}
      r.changed_at IS NOT NULL AND r.changed_at <= ${cutoff} AND ${tenantId} IS NOT NULL
    ORDER BY r.changed_at LIMIT ${limit}`);
}
