import { isDeepStrictEqual } from "node:util";
import { isSameJson } from "../../json/same-json.js";
import {
  DOCUMENT_STATUSES,
  type DocumentData,
  type DocumentEvent,
  type DocumentReport,
  type DocumentState,
  hasResult,
  inRun,
  type Pdf,
  type Person,
} from "./document.js";
import { behind, contradiction, type Transition, withReported } from "./transition.js";

export type DocumentTransition = Transition<DocumentState, DocumentEvent>;

export function reportDocument(known: DocumentState, report: DocumentReport): DocumentTransition {
  const run = report.run ?? 1;
  const before = inRun(known, run);
  if (run < before.run || isBehind(before, report)) return behind(known);

  const after = advanced(inTask(before, report.task_id ?? null), report);
  const events: DocumentEvent[] = [];
  if (after.status !== "processing") {
    if (after.status !== before.status) events.push(`document.${after.status}`);
    else if (isCorrection(before, after)) events.push("document.updated");
  }
  if (after.requirement === "announced" && before.requirement !== "announced") {
    events.push("confirmation.required");
  }
  return { state: after, applied: true, events };
}

export function acknowledge(
  known: DocumentState,
  run: number,
  by: Person,
  at: number,
): DocumentTransition {
  if (run < known.run) return behind(known);
  const document = inRun(known, run);
  if (document.requirement === "none") {
    throw contradiction(
      "confirmation_not_required",
      `The document "${document.id}" needs no confirmation. Report it with confirmation_required: true first.`,
    );
  }
  if (document.acknowledgment) return { state: document, applied: true, events: [] };
  const state: DocumentState = {
    ...document,
    requirement: "announced",
    acknowledgment: { at, by },
  };
  return { state, applied: true, events: ["confirmation.received"] };
}

export function attachPdf(known: DocumentState, run: number, pdf: Pdf): DocumentTransition {
  if (run < known.run) return behind(known);
  return { state: { ...inRun(known, run), pdf }, applied: true, events: [] };
}

export function inTask(document: DocumentState, taskId: string | null): DocumentState {
  if (taskId === null || taskId === document.taskId) return document;
  if (document.taskId === null) return { ...document, taskId };
  throw contradiction(
    "document_in_other_task",
    `The document "${document.id}" belongs to the task "${document.taskId}". Give a document of the task "${taskId}" an id of its own.`,
  );
}

function stepsAhead(document: DocumentState, report: DocumentReport): number {
  return DOCUMENT_STATUSES.indexOf(report.status) - DOCUMENT_STATUSES.indexOf(document.status);
}

/** A step forward counts even under an old revision, or a correction could swallow an approval. */
function isBehind(document: DocumentState, report: DocumentReport): boolean {
  const steps = stepsAhead(document, report);
  return steps < 0 || (steps === 0 && (report.revision ?? 0) < document.revision);
}

function advanced(document: DocumentState, report: DocumentReport): DocumentState {
  const revision = report.revision ?? 0;
  const isOutdated = revision < document.revision && document.status !== "processing";
  const details = isOutdated ? { reason: report.reason } : report;
  return {
    ...document,
    status: report.status,
    revision: Math.max(revision, document.revision),
    details: withReported(document.details, details),
    data: isOutdated ? document.data : dataAfter(document, report),
    requirement: requirementAfter(document, report),
    pdfExpected: report.pdf_expected ?? document.pdfExpected,
  };
}

function dataAfter(document: DocumentState, report: DocumentReport): DocumentData {
  const data = withReported(document.data, report);
  const staysSettled = document.status !== "processing" && report.status === document.status;
  if (!staysSettled) return data;
  const isSame =
    isSameJson(data.extraction_data, document.data.extraction_data) &&
    isSameJson(data.value, document.data.value);
  if (isSame) return document.data;
  if ((report.revision ?? 0) > document.revision) return data;
  throw contradiction(
    "revision_required",
    `The document "${document.id}" is already ${document.status} with other data. To correct it, report revision ${document.revision + 1}.`,
  );
}

function requirementAfter(
  { requirement }: DocumentState,
  report: DocumentReport,
): DocumentState["requirement"] {
  if (requirement === "announced" || report.confirmation_required) return "announced";
  if (requirement === "none" || report.confirmation_required === false) return "none";
  return hasResult(report) ? "announced" : "carried_over";
}

function isCorrection(before: DocumentState, after: DocumentState): boolean {
  if (after.revision === before.revision) return false;
  return after.data !== before.data || !isDeepStrictEqual(after.details, before.details);
}
