import { isoTime } from "../../base/clock.js";
import { notFound } from "../../base/refusal.js";
import { emitVisit, type Visit } from "../emit/landing-events.js";
import type { TaskTransition } from "../rules/decision.js";
import {
  type DocumentData,
  type DocumentReport,
  type DocumentState,
  newDocument,
  type Pdf,
  type Person,
} from "../rules/document.js";
import {
  acknowledge,
  attachPdf,
  type DocumentTransition,
  reportDocument,
} from "../rules/document-rules.js";
import { type LinkReport, type LinkState, reportLink } from "../rules/link.js";
import type { TaskReport } from "../rules/task.js";
import { reportTask } from "../rules/task-rules.js";
import type { Change, ChangeContext } from "./change.js";

export function dataSize({ extraction_data, value }: Partial<DocumentData>): number {
  return (extraction_data?.bytes.length ?? 0) + (value?.bytes.length ?? 0);
}

export function taskChange(id: string, report: TaskReport): Change<TaskTransition> {
  const inline = report.documents ?? [];
  return {
    needs: { task: id, documents: inline.map((document) => document.id) },
    bytes: inline.reduce((sum, document) => sum + dataSize(document), 0),
    async apply(context) {
      const documentOf = (name: string): DocumentState =>
        context.document(name) ?? newDocument(name);
      const now = isoTime(context.now);
      const { task, documents } = reportTask(context.task(id), report, documentOf, now);
      const changed = documents.filter((document) => context.putDocument(document, task.state));
      await context.putTask(task, changed.length > 0, true);
      return task;
    },
  };
}

export function documentChange(id: string, report: DocumentReport): Change<DocumentTransition> {
  return {
    needs: { documents: [id], task: report.task_id },
    bytes: dataSize(report),
    async apply(context) {
      const before = context.document(id) ?? newDocument(id);
      const transition = reportDocument(before, report);
      await context.moveDocument(before, transition);
      return transition;
    },
  };
}

function changeOfKnownDocument(
  id: string,
  rule: (document: DocumentState, now: number) => DocumentTransition,
): Change<DocumentTransition> {
  return {
    needs: { documents: [id] },
    async apply(context) {
      const before = context.requireDocument(id);
      const transition = rule(before, context.now);
      await context.moveDocument(before, transition);
      return transition;
    },
  };
}

export function confirmationChange(
  id: string,
  run: number,
  by: Person,
): Change<DocumentTransition> {
  return changeOfKnownDocument(id, (document, now) => acknowledge(document, run, by, now));
}

export function pdfChange(id: string, run: number, pdf: Pdf): Change<DocumentTransition> {
  return changeOfKnownDocument(id, (document) => attachPdf(document, run, pdf));
}

/** Changes nothing, but refuses what a report of the document would refuse. */
export function documentReading(id: string): Change<DocumentState> {
  return { needs: { documents: [id] }, apply: async (context) => context.requireDocument(id) };
}

function documentOfLink(context: ChangeContext, link: LinkState): DocumentState | undefined {
  return link.document_id === null ? undefined : context.document(link.document_id);
}

export function linkChange(id: string, report: LinkReport): Change<LinkState> {
  return {
    needs: { link: id, documents: report.document_id ? [report.document_id] : [] },
    async apply(context) {
      const { workspace, tenant } = context;
      const link = reportLink(id, workspace.links.get(tenant.ref, id), report);
      // Refuses a document that is gone.
      documentOfLink(context, link);
      workspace.links.put(tenant.ref, id, link);
      return link;
    },
  };
}

export function visitChange(id: string, visit: Visit): Change<LinkState> {
  return {
    needs: { link: id },
    async apply(context) {
      const link = context.workspace.links.get(context.tenant.ref, id);
      if (!link) throw notFound("link", id);
      const document = documentOfLink(context, link);
      emitVisit(context.emitter, visit, link, document, context.taskOf(document));
      return link;
    },
  };
}
