import { DownloadError } from "./download-error.js";
import { type EventWithPayload, eventMember } from "./event-member.js";
import type { TaskResult } from "./event-payloads.js";
import { type ApiAccess, getWhenReady, trustedUrl } from "./platform-api.js";

interface ResultsPage {
  documents: TaskResult[];
  next_cursor?: string | null;
}

/**
 * Every document of a task event: those inside it, or those behind its `results_url`, fetched a page
 * at a time. A failed task has none.
 */
export async function* taskDocuments(
  event: EventWithPayload,
  access: ApiAccess,
): AsyncGenerator<TaskResult, void, undefined> {
  const documents = eventMember(event, "documents");
  const resultsUrl = eventMember(event, "results_url");
  if (typeof resultsUrl === "string") yield* pagedDocuments(trustedUrl(resultsUrl, access), access);
  else if (Array.isArray(documents)) yield* documents;
  else if (!eventMember(event, "task") || !eventMember(event, "error")) {
    throw new DownloadError(
      "missing_url",
      "The event has neither documents nor a results_url. Pass a task.completed or task.reprocessed event.",
    );
  }
}

async function* pagedDocuments(first: URL, access: ApiAccess): AsyncGenerator<TaskResult> {
  const cursors = new Set<string>();
  let cursor: string | null | undefined;
  do {
    const url = new URL(first);
    url.searchParams.set("limit", "100");
    if (cursor) url.searchParams.set("cursor", cursor);
    const page = await readPage(await getWhenReady(url, access, (key) => ({ "x-api-key": key })));
    cursor = page.next_cursor;
    if (cursor && cursors.has(cursor)) throw unexpected("repeats a cursor, so it would never end");
    if (cursor) cursors.add(cursor);
    yield* page.documents;
  } while (cursor);
}

async function readPage(response: Response): Promise<ResultsPage> {
  const page = (await response.json().catch((error: unknown) => {
    if (error instanceof SyntaxError) return null;
    throw error;
  })) as ResultsPage | null;
  if (Array.isArray(page?.documents)) return page;
  throw unexpected("is not a page of documents");
}

function unexpected(fault: string): DownloadError {
  return new DownloadError(
    "unexpected_answer",
    `The answer from results_url ${fault}. Check that no proxy answers in the platform's place.`,
    200,
  );
}
