import { type Clock, HOUR } from "../../base/clock.js";
import { scavengeAfter } from "../../base/garbage.js";
import type { Ids } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import type { Directory } from "../../directory/directory.js";
import { Conflict, type Database } from "../../store/database.js";
import { insertChunk, insertPdf, keepPdfUntil } from "../../store/documents/pdfs.js";
import { documentReading, pdfChange } from "../reports/changes.js";
import type { Reports } from "../reports/reports.js";
import { discardLoosePdf } from "./discard.js";

const CHUNK_BYTES = 256 * 1024;
/** What a crash leaves of an upload is deleted this long after its last chunk. */
const ABANDONED_AFTER_MS = HOUR;
/** Readers put up with a byte order mark or blank lines before the header. */
const PDF_HEADER = /^(\xef\xbb\xbf)?\s*%PDF-/;
const HEADER_WITHIN_BYTES = 1024;

export interface UploadParts {
  clock: Clock;
  ids: Ids;
  database: Database;
  directory: Directory;
  reports: Reports;
}

export interface Upload {
  readonly tenantId: string;
  readonly documentId: string;
  readonly run: number;
  /** Throws if the upload breaks off. */
  readonly body: AsyncIterable<Buffer>;
}

/** Gives at least one chunk. Each is overwritten by the next, so memory stays at one chunk. */
async function* inChunks(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const piece of body) {
    for (let taken = 0; taken < piece.length; ) {
      if (filled === CHUNK_BYTES) {
        yield chunk;
        filled = 0;
      }
      const copied = piece.copy(chunk, filled, taken);
      filled += copied;
      taken += copied;
    }
  }
  yield chunk.subarray(0, filled);
}

function refuseOtherFormats(start: Buffer): void {
  if (PDF_HEADER.test(start.toString("latin1", 0, HEADER_WITHIN_BYTES))) return;
  const remedy = "Send the file's own bytes, not a form or Base64.";
  throw new Refusal(422, "invalid_pdf", `The body does not begin with %PDF-. ${remedy}`);
}

/** Writes a PDF beside the document's current one, and switches to it once it is whole. */
export async function storePdf(parts: UploadParts, upload: Upload): Promise<void> {
  const { clock, ids, database, directory, reports } = parts;
  const { tenantId, documentId, run, body } = upload;
  const readDocument = () => reports.submit(tenantId, documentReading(documentId));
  const { ref: tenantRef } = await directory.require(tenantId);
  if (run < (await readDocument()).result.run) return;

  const pdf = { id: ids.next(), size: 0 };
  let isAttached = false;
  try {
    let number = 0;
    for await (const chunk of inChunks(body)) {
      if (number === 0) refuseOtherFormats(chunk);
      const discardAt = clock.now() + ABANDONED_AFTER_MS;
      const hold =
        number === 0
          ? insertPdf(pdf.id, { tenantRef, id: documentId }, discardAt)
          : keepPdfUntil(pdf.id, discardAt);
      await database.commit([hold, insertChunk(pdf.id, number++, chunk)]);
      pdf.size += chunk.length;
      scavengeAfter(chunk.length);
    }
    isAttached = (await reports.submit(tenantId, pdfChange(documentId, run, pdf))).result.applied;
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    // Its deletion has begun: the document was erased, which this refuses, or the upload stalled.
    await readDocument();
    throw new Refusal(408, "request_timeout", "The PDF came too slowly. Send it again.");
  } finally {
    if (!isAttached && pdf.size > 0) await discardLoosePdf(database, pdf.id);
  }
}
