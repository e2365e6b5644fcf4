import { invalid } from "../../base/refusal.js";
import {
  decide,
  endIfSettled,
  refuseSurplus,
  type TaskTransition,
  unsettledCount,
  withDocument,
} from "./decision.js";
import type { DocumentState } from "./document.js";
import { type DocumentTransition, inTask, reportDocument } from "./document-rules.js";
import {
  isDecision,
  isSuccess,
  type TaskReport,
  type TaskState,
  type TaskStatus,
  taskInRun,
} from "./task.js";
import { behind, contradiction, withReported } from "./transition.js";

export interface TaskOutcome {
  readonly task: TaskTransition;
  /** One for each document in the report. */
  readonly documents: readonly DocumentTransition[];
}

/** A task may go back and forth between processing and waiting. */
const STAGE: Record<TaskStatus, number> = {
  queued: 1,
  processing: 2,
  waiting: 2,
  split: 3,
  succeeded: 4,
  partially_succeeded: 4,
  failed: 4,
  cancelled: 4,
};

/** `documentOf` gives the state of a document in the report, or a new one. */
export function reportTask(
  known: TaskState,
  report: TaskReport,
  documentOf: (id: string) => DocumentState,
  now: string,
): TaskOutcome {
  const run = report.run ?? 1;
  if (run < known.run) return { task: behind(known), documents: [] };
  const before = taskInRun(known, run);
  if (isBehind(before, report)) return { task: behind(before), documents: [] };

  let task = isDecision(before.status) ? confirmed(before, report) : described(before, report);
  const documents: DocumentTransition[] = [];
  for (const inline of report.documents ?? []) {
    const document = documentOf(inline.id);
    // The task's report is not behind, so it has this document even if what it says of it is.
    const transition = reportDocument(inTask(document, task.id), { ...inline, run });
    task = withDocument(task, document, transition.state);
    documents.push(transition);
  }
  refuseSurplus(task);
  return { task: inStatus(task, report, now), documents };
}

function isBehind({ status, details }: TaskState, report: TaskReport): boolean {
  if (status === null) return false;
  if (status !== "split" || report.status !== "split") return STAGE[report.status] < STAGE[status];
  // A late copy of a count that was since raised must not end the task early.
  return (report.document_count ?? Number.POSITIVE_INFINITY) < (details.document_count ?? 0);
}

function confirmed(task: TaskState, report: TaskReport): TaskState {
  if (report.status === task.status) return task;
  throw contradiction(
    "already_decided",
    `Run ${task.run} of the task "${task.id}" has already ended as ${task.status}. To process it again, report run ${task.run + 1}.`,
  );
}

function described(task: TaskState, report: TaskReport): TaskState {
  const details = withReported(task.details, report);
  if (report.status === "split" && !details.document_count) {
    throw invalid("A split task needs a document_count of at least 1.");
  }
  if (isSuccess(report.status) && !report.documents && details.document_count === null) {
    throw invalid(
      `So that no result is missed, a task that has ${report.status} needs documents (it may be empty) or a document_count (it may be 0).`,
    );
  }
  const upload = withReported(task.upload, report);
  return { ...task, upload, file: withReported(task.file, report.original_file ?? {}), details };
}

function inStatus(task: TaskState, { status }: TaskReport, now: string): TaskTransition {
  if (isDecision(task.status)) return { state: task, applied: true, events: [] };
  if (isSuccess(status)) refuseUnsettled(task);
  if (isDecision(status)) return decide(task, status, now);
  if (status === "split") return endIfSettled({ ...task, status }, now);

  const isNews =
    status !== "waiting" && !task.everDecided && !task.announced.includes(`extraction.${status}`);
  const events = isNews ? [`extraction.${status}` as const] : [];
  const announced = [...task.announced, ...events];
  return { state: { ...task, status, announced }, applied: true, events };
}

function refuseUnsettled(task: TaskState): void {
  const count = unsettledCount(task);
  if (count === 0) return;
  throw contradiction(
    "documents_unsettled",
    `The task "${task.id}" cannot succeed while ${count} of its documents have yet to settle. Report each as captured, approved or rejected first, or report the task as split, which ends it by itself.`,
  );
}
