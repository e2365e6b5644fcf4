import type { DocumentState } from "./document.js";
import { countsOf, fromRun, recount, totalOf } from "./tally.js";
import { type Decision, isSuccess, type TaskEvent, type TaskState } from "./task.js";
import { contradiction, type Transition } from "./transition.js";

export type TaskTransition = Transition<TaskState, TaskEvent>;

export function decide(task: TaskState, decision: Decision, now: string): TaskTransition {
  const details = { ...task.details, completed_at: task.details.completed_at ?? now };
  const state = { ...task, status: decision, details, everDecided: true };
  return { state, applied: true, events: eventsOf(decision, task.everDecided) };
}

function eventsOf(decision: Decision, isReprocessing: boolean): TaskEvent[] {
  if (decision === "cancelled") return isReprocessing ? [] : ["extraction.cancelled"];
  if (isReprocessing) return ["task.reprocessed"];
  return [`extraction.${decision}`, isSuccess(decision) ? "task.completed" : "task.failed"];
}

/** How many documents a success still has to wait for. */
export function unsettledCount({ tally, details }: TaskState): number {
  const { processing, results, rejected } = totalOf(tally);
  return Math.max(processing, (details.document_count ?? 0) - results - rejected);
}

/** Ends a split task whose documents have all settled. */
export function endIfSettled(task: TaskState, now: string): TaskTransition {
  if (task.status !== "split" || unsettledCount(task) > 0) {
    return { state: task, applied: true, events: [] };
  }
  const { results, rejected } = totalOf(task.tally);
  if (rejected === 0) return decide(task, "succeeded", now);
  return decide(task, results === 0 ? "failed" : "partially_succeeded", now);
}

/** Counts a change to one of the task's documents. */
export function withDocument(
  task: TaskState,
  before: DocumentState,
  after: DocumentState,
): TaskState {
  const tally = recount(task.tally, before.taskId === null ? undefined : before, after);
  return tally === task.tally ? task : { ...task, tally: fromRun(tally, task.run) };
}

export function refuseSurplus({ id, run, tally, details }: TaskState): void {
  const { joined } = countsOf(tally, run);
  if (details.document_count === null || joined <= details.document_count) return;
  throw contradiction(
    "too_many_documents",
    `The task "${id}" would have ${joined} documents in run ${run}, but its document_count is ${details.document_count}. Check the ids, or report a higher document_count before the task ends.`,
  );
}

/** What a change to one of its documents does to a task. */
export function followDocument(
  task: TaskState,
  before: DocumentState,
  after: DocumentState,
  now: string,
): TaskTransition {
  const counted = withDocument(task, before, after);
  refuseSurplus(counted);
  return endIfSettled(counted, now);
}

/** An erased document can never settle, so its task takes it as rejected rather than wait. */
export function followErasure(task: TaskState, erased: DocumentState, now: string): TaskTransition {
  const status = erased.status === "processing" ? "rejected" : erased.status;
  return followDocument(task, erased, { ...erased, status }, now);
}
