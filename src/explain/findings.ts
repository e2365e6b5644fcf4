import { BUILT_IN_EVENT_TYPES } from "../catalogue/built-in.js";
import type { OwnTypes } from "../catalogue/own/own-type.js";
import { unsettledCount } from "../documents/rules/decision.js";
import { DECISIONS, isDecision, type TaskState } from "../documents/rules/task.js";
import type { Subject } from "../store/documents/subjects.js";
import type { ReportOutcome, TrailEntry } from "../store/documents/trail.js";

export const FINDING_REASONS = [
  "still_waiting",
  "repeated_report",
  "imported_silently",
  "reprocessed",
  "no_endpoints",
  "name_taken",
  "unknown",
] as const;

/** Why an event that somebody expects may be missing for every endpoint. */
export interface Finding {
  readonly reason: (typeof FINDING_REASONS)[number];
  readonly message: string;
}

export const NO_ENDPOINTS: Finding = {
  reason: "no_endpoints",
  message: "There is no endpoint to send events to. Add one.",
};

export const STILL_PROCESSING: Finding = {
  reason: "still_waiting",
  message:
    "The document is still being processed. Its events come once it is captured, approved or rejected.",
};

const CAUSED_BY: Record<Subject["kind"], RegExp> = {
  task: /^(task|extraction)\./,
  document: /^(document|confirmation|landing_page)\./,
};

export function findingsOfCatalogue(kind: Subject["kind"], own: OwnTypes): Finding[] {
  const taken = [...BUILT_IN_EVENT_TYPES.keys()].filter(
    (name) => own.has(name) && CAUSED_BY[kind].test(name),
  );
  if (taken.length === 0) return [];
  const message = `The platform publishes ${taken.join(" and ")} itself, so no report causes that.`;
  return [{ reason: "name_taken", message }];
}

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

function obstacleOf(task: TaskState): string {
  const { status, details } = task;
  if (status === null) return "has not been reported yet, only its documents";
  if (status === "split")
    return `is waiting for ${counted(unsettledCount(task), "document")} to settle`;
  if (status !== "waiting") return `is still ${status}`;
  if (details.waiting_for === "password") return "is waiting for a password";
  return details.waiting_for === "approval" ? "is waiting for approval" : "is waiting";
}

export function findingsOfTask(task: TaskState): Finding[] {
  if (isDecision(task.status)) return [];
  const outcome = task.everDecided ? "task.reprocessed" : "task.completed or task.failed";
  const message = `The task "${task.id}" ${obstacleOf(task)}. It causes ${outcome} only when it ends.`;
  return [{ reason: "still_waiting", message }];
}

export function findingsOfReprocessing(
  { run }: TaskState,
  trail: readonly TrailEntry[],
): Finding[] {
  const endedBefore = (entry: TrailEntry): boolean =>
    entry.run < run && DECISIONS.some((status) => status === entry.status);
  if (!trail.some(endedBefore)) return [];
  const message = `This is run ${run} of a task that had ended before. A later run causes task.reprocessed, and never task.completed or task.failed again.`;
  return [{ reason: "reprocessed", message }];
}

/** `eventsKept` is how many of the events that the trail counts are still stored. */
export function findingsOfTrail(trail: readonly TrailEntry[], eventsKept: number): Finding[] {
  const reports = (outcome: ReportOutcome): number =>
    trail.reduce((sum, entry) => sum + (entry.outcome === outcome ? entry.reports : 0), 0);
  const [silent, repeated] = [reports("imported_silently"), reports("repeated_report")];
  const lost = trail.reduce((sum, { events }) => sum + events, 0) - eventsKept;
  const findings: Finding[] = [];
  if (silent > 0) {
    const message = `${counted(silent, "report")} came as a silent import, which causes no events.`;
    findings.push({ reason: "imported_silently", message });
  }
  if (repeated > 0) {
    const message = `${counted(repeated, "report")} said nothing new. Each event is caused only once.`;
    findings.push({ reason: "repeated_report", message });
  }
  if (lost > 0) {
    const message = `Retention or an erasure has removed ${counted(lost, "event")} of its own. Whether an endpoint got what was removed is no longer known.`;
    findings.push({ reason: "unknown", message });
  }
  return findings;
}
