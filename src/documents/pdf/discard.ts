import type { Database } from "../../store/database.js";
import { condemnLoosePdf, deleteChunks, readLoosePdfs } from "../../store/documents/pdfs.js";

const CHUNKS_PER_STEP = 4;
const PDFS_PER_READ = 100;

export async function deleteCondemnedPdf(
  database: Database,
  id: string,
  signal?: AbortSignal,
): Promise<void> {
  let hasMore = true;
  while (hasMore && !signal?.aborted) hasMore = await deleteChunks(database, id, CHUNKS_PER_STEP);
}

/** Leaves the PDF alone if a document has it after all. */
export async function discardLoosePdf(database: Database, id: string): Promise<void> {
  if (await condemnLoosePdf(database, id, Number.MAX_SAFE_INTEGER)) {
    await deleteCondemnedPdf(database, id);
  }
}

/** Deletes replaced PDFs and abandoned uploads whose time has come. Tells whether there were any. */
export async function sweepLoosePdfs(
  database: Database,
  now: number,
  signal: AbortSignal,
): Promise<boolean> {
  for (let hasSwept = false; ; hasSwept = true) {
    const due = signal.aborted ? [] : await readLoosePdfs(database, now, PDFS_PER_READ);
    if (due.length === 0) return hasSwept;
    for (const { id } of due) {
      if (signal.aborted) break;
      if (await condemnLoosePdf(database, id, now)) await deleteCondemnedPdf(database, id, signal);
    }
  }
}
