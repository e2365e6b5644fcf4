import type { InlineResults, ReferencedResults, TaskResult } from "./event-payloads.js";
import type { ApiAccess } from "./platform-api.js";

export interface ResultOptions {
  /** The documents of a completed task. Members that are left out are filled in. */
  documents?: Partial<TaskResult>[];
  /** Puts the documents behind a `results_url`, which the fixture's `access` serves. */
  resultMode?: "inline" | "reference";
  /** The most documents on one page of a reference result. Defaults to 100. */
  pageSize?: number;
  /** What `access` answers to. They default to made-up values. */
  origin?: string;
  apiKey?: string;
}

export interface FixtureAccess extends ApiAccess {
  origin: string;
  apiKey: string;
  /** Stands in for the platform. It opens no connection. */
  fetch(url: URL | string, init?: RequestInit): Promise<Response>;
}

export function taskResults(
  taskId: string,
  time: string,
  options: ResultOptions,
): { data: InlineResults | ReferencedResults; access: FixtureAccess } {
  const {
    origin = "https://platform.example",
    apiKey = "fixture-api-key",
    pageSize = 100,
  } = options;
  const documents = (options.documents ?? [{}]).map((document, index) => ({
    id: `${taskId}-${index + 1}`,
    file_name: "fixture.pdf",
    page_start: index + 1,
    page_end: index + 1,
    page_count: 1,
    template_id: null,
    extraction_data: {},
    ...document,
  }));
  const task: InlineResults["task"] = {
    id: taskId,
    status: "completed",
    outcome: "extracted",
    ingest_source: "upload",
    created_at: time,
    completed_at: time,
    original_file: {
      name: "fixture.pdf",
      content_type: "application/pdf",
      page_count: documents.length,
    },
  };
  const resultsUrl = new URL(`/api/v1/tasks/${taskId}/results`, origin).href;

  async function servePage(input: URL | string, init?: RequestInit): Promise<Response> {
    const url = new URL(input);
    const headers = new Headers(init?.headers);
    const keys = [headers.get("x-api-key"), headers.get("authorization")?.replace("Bearer ", "")];
    if (!keys.includes(apiKey)) return refuse(401, "unauthorized", "This is not the fixture's key");
    if (url.origin + url.pathname !== resultsUrl)
      return refuse(404, "not_found", "This is not the fixture's URL");
    const start = Number(url.searchParams.get("cursor") ?? 0);
    const end = start + Math.min(Number(url.searchParams.get("limit") ?? pageSize), pageSize);
    const next = end < documents.length ? String(end) : null;
    return Response.json({ documents: documents.slice(start, end), next_cursor: next });
  }

  return {
    data:
      options.resultMode === "reference"
        ? {
            task,
            result_mode: "reference",
            document_count: documents.length,
            results_url: resultsUrl,
          }
        : { task, result_mode: "inline", documents },
    access: { origin, apiKey, fetch: servePage },
  };
}

function refuse(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status });
}
