import type { Database, Lookup, Query } from "../database.js";
import { and, list, sql } from "../sql.js";
import { RECORD_COLUMNS, type RecordKey, type RecordRow, recordTable } from "./records.js";

export interface DocumentRow extends RecordRow {
  extractionData: Buffer | null;
  valueData: Buffer | null;
  /** Of the two together. */
  size: number;
}

/** Where a document comes among its task's. */
export type Position = readonly [pageOrder: number, id: string];

/** A document of a task, without its data. */
export interface Member {
  id: string;
  pageOrder: number;
  /** The run in which it is captured or approved, or 0. */
  resultRun: number;
  templateGroup: string | null;
  /** Of its extraction data. */
  size: number;
}

export interface MemberFilter {
  fromRun?: number;
  templateGroups?: readonly string[] | undefined;
  after?: Position | undefined;
  limit: number;
}

export const DOCUMENTS = recordTable("waybill.documents", {
  task_id: "text",
  page_order: "integer",
  result_run: "integer",
  template_group: "text",
  extraction_data: "bytes",
  value_data: "bytes",
});

export const DOCUMENT_SIZE = sql`
  coalesce(length(extraction_data), 0) + coalesce(length(value_data), 0)`;

const BY_KEY: Lookup<keyof RecordKey | "maxSize"> = {
  arguments: { tenantRef: "integer", id: "text", maxSize: "integer" },
  text: `
    SELECT ${RECORD_COLUMNS}, ${DOCUMENT_SIZE.text} AS size,
      CASE WHEN ${DOCUMENT_SIZE.text} <= @maxSize THEN extraction_data END AS "extractionData",
      CASE WHEN ${DOCUMENT_SIZE.text} <= @maxSize THEN value_data END AS "valueData"
    FROM waybill.documents WHERE tenant_ref = @tenantRef AND id = @id`,
};

const RESULT_BY_KEY: Lookup<keyof RecordKey> = {
  arguments: { tenantRef: "integer", id: "text" },
  text: `
    SELECT state, extraction_data AS "extractionData" FROM waybill.documents
    WHERE tenant_ref = @tenantRef AND id = @id AND result_run > 0`,
};

/** A document that is larger than `maxSize` comes without its data. */
export function readDocuments(
  database: Database,
  keys: readonly RecordKey[],
  maxSize: number = Number.MAX_SAFE_INTEGER,
): Promise<DocumentRow[]> {
  return database.readEach(
    BY_KEY,
    keys.map(({ tenantRef, id }) => ({ tenantRef, id, maxSize })),
  );
}

/** Leaves out any document that has ceased to be a result. */
export function readResultRows(
  database: Database,
  keys: readonly RecordKey[],
): Promise<{ state: string; extractionData: Buffer | null }[]> {
  return database.readEach(RESULT_BY_KEY, keys);
}

export function after(position: Position | undefined): Query {
  return and(position, ([pageOrder, id]) => sql`(page_order, id) > (${pageOrder}, ${id})`);
}

export function membersQuery({ tenantRef, id }: RecordKey, filter: MemberFilter): Query {
  return sql`
    SELECT id, page_order AS "pageOrder", result_run AS "resultRun",
      template_group AS "templateGroup", coalesce(length(extraction_data), 0) AS size
    FROM waybill.documents
    WHERE tenant_ref = ${tenantRef} AND task_id = ${id} AND changed_at IS NOT NULL
      ${and(filter.fromRun, (run) => sql`result_run >= ${run}`)}
      ${and(filter.templateGroups, (groups) => sql`template_group IN (${list(groups)})`)} ${after(filter.after)}
    ORDER BY page_order, id LIMIT ${filter.limit}`;
}
