import { type Static, Type } from "@sinclair/typebox";
import { anyObject, type EventType, eventType, oneOf, orNull } from "./event-type.js";

export const INGEST_SOURCES = ["upload", "email"] as const;
export const TASK_OUTCOMES = ["extracted", "no_matching_documents"] as const;
export const TASK_ERROR_CODES = ["processing_failed", "insufficient_credits"] as const;

export const TaskError = Type.Object(
  { code: oneOf(TASK_ERROR_CODES), message: Type.String() },
  { title: "TaskError" },
);

export const OriginalFile = Type.Object(
  {
    name: Type.String({ description: "The task's id, if no name was reported." }),
    content_type: orNull(Type.String()),
    page_count: orNull(Type.Integer()),
  },
  { title: "OriginalFile" },
);

export const TaskResult = Type.Object(
  {
    id: Type.String(),
    file_name: Type.String({ description: "The document's id, if no name was reported." }),
    page_start: orNull(Type.Integer()),
    page_end: orNull(Type.Integer()),
    page_count: orNull(Type.Integer()),
    template_id: orNull(Type.String()),
    extraction_data: anyObject({ description: "As the platform wrote it, or else `{}`." }),
  },
  { title: "TaskResult" },
);

const upload = {
  ingest_source: orNull(oneOf(INGEST_SOURCES)),
  created_at: Type.String({ format: "date-time" }),
  completed_at: Type.String({ format: "date-time" }),
  original_file: OriginalFile,
};

const CompletedTask = Type.Object(
  {
    id: Type.String(),
    status: Type.Literal("completed", { description: "Also for a partial success." }),
    outcome: oneOf(TASK_OUTCOMES),
    ...upload,
  },
  { title: "CompletedTask" },
);

const FailedTask = Type.Object(
  { id: Type.String(), status: Type.Literal("failed"), ...upload },
  { title: "FailedTask" },
);

const inline = {
  task: CompletedTask,
  result_mode: Type.Literal("inline"),
  documents: Type.Array(TaskResult, { description: "By `page_start`, then by `id`." }),
};

const reference = {
  task: CompletedTask,
  result_mode: Type.Literal("reference"),
  document_count: Type.Integer({ description: "How many results pass the endpoint's filter." }),
  results_url: Type.String({ description: "Gives the results in pages, to an API key." }),
};

const failure = { task: FailedTask, error: TaskError };
const run = Type.Integer({ description: "The pass through processing that was decided." });

const TaskCompleted = Type.Union([
  Type.Object(inline, { title: "InlineResults" }),
  Type.Object(reference, { title: "ReferencedResults" }),
]);

const TaskReprocessed = Type.Union([
  Type.Object({ ...inline, run }, { title: "ReprocessedInlineResults" }),
  Type.Object({ ...reference, run }, { title: "ReprocessedReferencedResults" }),
  Type.Object({ ...failure, run }, { title: "ReprocessedFailure" }),
]);

const EXTRACTION_STATUSES = [
  "queued",
  "processing",
  "succeeded",
  "partially_succeeded",
  "failed",
  "cancelled",
] as const;

const ExtractionData = Type.Object(
  {
    task_id: Type.String(),
    status: oneOf(EXTRACTION_STATUSES),
    document_count: orNull(
      Type.Integer(),
      "The task's documents, rejected ones included. Null until the count is known.",
    ),
    error: orNull(TaskError, "Null unless the task failed."),
  },
  { title: "ExtractionData" },
);

const TASK_ID = "task_8f2c";
const ERROR = { code: "processing_failed", message: "Document processing failed." } as const;
const UPLOAD = {
  ingest_source: "email",
  created_at: "2027-03-02T09:14:05.000Z",
  completed_at: "2027-03-02T09:14:41.000Z",
  original_file: { name: "march-invoices.pdf", content_type: "application/pdf", page_count: 2 },
} as const;

const COMPLETED: Static<typeof TaskCompleted> = {
  task: { id: TASK_ID, status: "completed", outcome: "extracted", ...UPLOAD },
  result_mode: "inline",
  documents: [
    {
      id: "doc_51a0",
      file_name: "march-invoices.pdf",
      page_start: 1,
      page_end: 2,
      page_count: 2,
      template_id: "invoice",
      extraction_data: { invoice_number: "R-2207", total: 318.4 },
    },
  ],
};

function extraction(
  status: (typeof EXTRACTION_STATUSES)[number],
  documentCount: number | null,
  description: string,
): EventType {
  return eventType(`extraction.${status}`, description, ExtractionData, {
    task_id: TASK_ID,
    status,
    document_count: documentCount,
    error: status === "failed" ? ERROR : null,
  });
}

export const TASK_EVENTS: readonly EventType[] = [
  eventType(
    "task.completed",
    "A task succeeded, wholly or in part. Its results are inline, or behind a URL where the request would pass 1 MiB.",
    TaskCompleted,
    COMPLETED,
  ),
  eventType("task.failed", "A task failed.", Type.Object(failure, { title: "TaskFailure" }), {
    task: { id: TASK_ID, status: "failed", ...UPLOAD },
    error: ERROR,
  }),
  eventType(
    "task.reprocessed",
    "A task that had been decided ran again, and succeeded or failed.",
    TaskReprocessed,
    { ...COMPLETED, run: 2 },
  ),
  extraction("queued", null, "A task is waiting for its turn."),
  extraction("processing", null, "Work on a task began."),
  extraction("succeeded", 1, "A task succeeded."),
  extraction("partially_succeeded", 3, "A task ended with only some of its documents extracted."),
  extraction("failed", 0, "A task failed."),
  extraction("cancelled", 0, "A task was cancelled."),
];
