import type { DocumentReport } from "./document.js";
import { fromRun, type Tally, totalOf } from "./tally.js";

export const DECISIONS = ["succeeded", "partially_succeeded", "failed", "cancelled"] as const;
export const TASK_STATUSES = ["queued", "processing", "waiting", "split", ...DECISIONS] as const;
export const WAITING_REASONS = ["password", "approval"] as const;

export type Decision = (typeof DECISIONS)[number];
export type TaskStatus = (typeof TASK_STATUSES)[number];
export type TaskErrorCode = "processing_failed" | "insufficient_credits";

export type TaskEvent =
  | `extraction.${"queued" | "processing" | Decision}`
  | `task.${"completed" | "failed" | "reprocessed"}`;

/** What a report says about the upload, under the report's own names. It outlasts a run. */
export interface Upload {
  readonly ingest_source: "upload" | "email" | null;
  readonly created_at: string;
}

export interface OriginalFile {
  readonly name: string | null;
  readonly content_type: string | null;
  readonly page_count: number | null;
}

/** What a report says about one run. */
export interface RunDetails {
  readonly document_count: number | null;
  readonly completed_at: string | null;
  readonly outcome: "extracted" | "no_matching_documents";
  readonly waiting_for: (typeof WAITING_REASONS)[number] | null;
  readonly error: { readonly code?: TaskErrorCode; readonly message?: string | null } | null;
}

export interface TaskReport extends Partial<Upload>, Partial<RunDetails> {
  readonly status: TaskStatus;
  readonly run?: number;
  readonly original_file?: Partial<OriginalFile>;
  readonly documents?: readonly (DocumentReport & { readonly id: string })[];
}

export interface TaskState {
  readonly id: string;
  readonly run: number;
  /** Null while only its documents have been reported. */
  readonly status: TaskStatus | null;
  readonly upload: Upload;
  readonly file: OriginalFile;
  readonly details: RunDetails;
  /** Holds the task's run and later ones. */
  readonly tally: Tally;
  /** Which of the two progress events it has caused. */
  readonly announced: readonly TaskEvent[];
  /** Whether any run has had its decision. */
  readonly everDecided: boolean;
}

const NEW_RUN: RunDetails = {
  document_count: null,
  completed_at: null,
  outcome: "extracted",
  waiting_for: null,
  error: null,
};

export function newTask(id: string, now: string): TaskState {
  return {
    id,
    run: 1,
    status: null,
    upload: { ingest_source: null, created_at: now },
    file: { name: null, content_type: null, page_count: null },
    details: NEW_RUN,
    tally: [],
    announced: [],
    everDecided: false,
  };
}

/** The task at the start of a higher run, or as it is. */
export function taskInRun(task: TaskState, run: number): TaskState {
  if (run <= task.run) return task;
  return { ...task, run, status: null, details: NEW_RUN, tally: fromRun(task.tally, run) };
}

export function isDecision(status: TaskStatus | null): status is Decision {
  return DECISIONS.includes(status as Decision);
}

export function isSuccess(status: TaskStatus | null): boolean {
  return status === "succeeded" || status === "partially_succeeded";
}

/** As reported, or else as counted once the run is decided. */
export function documentCountOf({ details, status, tally }: TaskState): number | null {
  if (details.document_count !== null || !isDecision(status)) return details.document_count;
  const { processing, results, rejected } = totalOf(tally);
  return processing + results + rejected;
}
