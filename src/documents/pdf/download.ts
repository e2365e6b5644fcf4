import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { scavengeAfter } from "../../base/garbage.js";
import { Refusal } from "../../base/refusal.js";
import { MIB } from "../../base/sizes.js";
import type { Database } from "../../store/database.js";
import { readChunk } from "../../store/documents/pdfs.js";
import { awaitsConfirmation, type DocumentState, type Pdf } from "../rules/document.js";

export const POLLING_STATES = [
  "rejected",
  "confirmation_required",
  "processing",
  "rendering",
  "unavailable",
] as const;

export type PollingState = (typeof POLLING_STATES)[number];

/** The PDF, or why it cannot be had. */
export function downloadOf(document: DocumentState): Pdf | PollingState {
  if (document.status === "rejected") return "rejected";
  if (awaitsConfirmation(document)) return "confirmation_required";
  if (document.status === "processing") return "processing";
  return document.pdf ?? (document.pdfExpected ? "rendering" : "unavailable");
}

/** Fails, and so breaks the answer off, if the PDF is erased on the way. */
export function streamPdf(database: Database, tenantRef: number, pdf: Pdf): Readable {
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let number = 0, sent = 0; sent < pdf.size; number++) {
      const chunk = await readChunk(database, tenantRef, pdf.id, number);
      if (!chunk) throw new Refusal(404, "pdf_not_found", "The PDF has just been deleted.");
      sent += chunk.length;
      yield chunk;
      scavengeAfter(chunk.length, MIB);
      // SQLite answers at once, so a quick reader could otherwise keep the event loop to itself.
      await setImmediate();
    }
  }
  return Readable.from(chunks(), { objectMode: false });
}
