import type { Bulk, Database, Lookup, Step } from "../database.js";
import { required, sql } from "../sql.js";
import type { RecordKey } from "./records.js";

const CONDEMNED = 0;

const CONDEMN_BY_DOCUMENT: Bulk = {
  action: "update",
  table: "waybill.pdfs",
  match: { tenant_ref: "integer", document_id: "text" },
  set: { discard_at: "integer" },
  onMiss: "ignore",
};

const BY_DOCUMENT: Lookup<keyof RecordKey> = {
  arguments: { tenantRef: "integer", id: "text" },
  text: "SELECT id FROM waybill.pdfs WHERE tenant_ref = @tenantRef AND document_id = @id",
};

export function insertPdf(id: string, document: RecordKey, discardAt: number): Step {
  return sql`
    INSERT INTO waybill.pdfs (id, tenant_ref, document_id, discard_at)
    VALUES (${id}, ${document.tenantRef}, ${document.id}, ${discardAt})`;
}

/** Conflicts if the PDF's deletion has begun. A null time keeps it for good. */
export function keepPdfUntil(id: string, discardAt: number | null): Step {
  return required(sql`
    UPDATE waybill.pdfs SET discard_at = ${discardAt} WHERE id = ${id} AND discard_at > ${CONDEMNED}`);
}

export function insertChunk(id: string, number: number, data: Buffer): Step {
  const insert = sql`
    INSERT INTO waybill.pdf_chunks (pdf_id, number, data) VALUES (${id}, ${number}, ${data})`;
  return { ...insert, isStreamed: true };
}

export function releasePdf(id: string, discardAt: number): Step {
  return sql`UPDATE waybill.pdfs SET discard_at = ${discardAt} WHERE id = ${id} AND discard_at IS NULL`;
}

export async function readChunk(
  database: Database,
  tenantRef: number,
  id: string,
  number: number,
): Promise<Buffer | undefined> {
  const [row] = await database.read<{ data: Buffer }>(sql`
    SELECT c.data FROM waybill.pdfs p JOIN waybill.pdf_chunks c ON c.pdf_id = p.id
    WHERE p.id = ${id} AND p.tenant_ref = ${tenantRef} AND c.number = ${number}`);
  return row?.data;
}

/** Begins the deletion of a PDF that no document has, if its time is `by` or sooner. */
export async function condemnLoosePdf(
  database: Database,
  id: string,
  by: number,
): Promise<boolean> {
  const [result] = await database.commit([
    sql`UPDATE waybill.pdfs SET discard_at = ${CONDEMNED} WHERE id = ${id} AND discard_at <= ${by}`,
  ]);
  return result?.count === 1;
}

export function condemnPdfsOf(documents: readonly RecordKey[]): Step {
  const rows = documents.map(({ tenantRef, id }) => [tenantRef, id, CONDEMNED]);
  return { bulk: CONDEMN_BY_DOCUMENT, rows };
}

export function readPdfsOf(
  database: Database,
  documents: readonly RecordKey[],
): Promise<{ id: string }[]> {
  return database.readEach(BY_DOCUMENT, documents);
}

export function readLoosePdfs(
  database: Database,
  by: number,
  limit: number,
): Promise<{ id: string }[]> {
  return database.read(sql`
    SELECT id FROM waybill.pdfs WHERE discard_at <= ${by} ORDER BY discard_at LIMIT ${limit}`);
}

/** Deletes some chunks of a condemned PDF, and with the last its row. Tells whether more remain. */
export async function deleteChunks(
  database: Database,
  id: string,
  limit: number,
): Promise<boolean> {
  const chunks = sql`FROM waybill.pdf_chunks WHERE pdf_id = ${id}`;
  const [deleted, row] = await database.commit([
    sql`DELETE ${chunks} AND number IN (SELECT number ${chunks} ORDER BY number LIMIT ${limit})`,
    sql`DELETE FROM waybill.pdfs WHERE id = ${id} AND NOT EXISTS (SELECT 1 ${chunks})`,
  ]);
  return deleted?.count !== 0 && row?.count === 0;
}
