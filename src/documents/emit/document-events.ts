import { printJson } from "../../json/raw-json.js";
import type { Subject } from "../../store/documents/subjects.js";
import {
  type DocumentEvent,
  type DocumentState,
  offersDownload,
  templateGroupOf,
} from "../rules/document.js";
import type { TaskState } from "../rules/task.js";
import { confirmationView, uploaderView } from "../views.js";
import { type Emission, type Emitter, taskSubject } from "./emitter.js";
import { passes, templateGroupsOf } from "./filters.js";

interface DocumentEmission extends Omit<Emission, "id" | "data" | "recipients" | "subjects"> {
  readonly members: object;
  /** Whether to add `download_url`, if the document offers one. */
  readonly mayLink: boolean;
}

export function documentMembers(document: DocumentState): object {
  return {
    customer_document_id: document.details.customer_document_id,
    uploaded_by: uploaderView(document),
    confirmation: confirmationView(document),
    extracted_data: document.data.extraction_data,
    value: document.data.value,
  };
}

/** Emits an event to the endpoints whose filters pass the document, if it is about one. */
export function emitAbout(
  emitter: Emitter,
  document: DocumentState | undefined,
  task: TaskState | undefined,
  { type, resourceId, members, mayLink, idempotencyKey, repeats }: DocumentEmission,
): void {
  const { tenant, urls } = emitter;
  const hasLink = mayLink && document && offersDownload(document);
  const data = printJson(
    hasLink ? { ...members, download_url: urls.download(tenant.id, document.id) } : members,
  );

  const group = document ? templateGroupOf(document) : null;
  const recipients = new Map<number, Buffer>();
  for (const endpoint of emitter.audience(type, task)) {
    if (!passes(templateGroupsOf(endpoint), group)) continue;
    if (hasLink) emitter.refuseDeadLink("download", endpoint);
    recipients.set(endpoint.row.ref, data);
  }

  const subjects: Subject[] = document ? [{ kind: "document", id: document.id, facet: group }] : [];
  if (task) subjects.push(taskSubject(task));
  emitter.emit({ type, resourceId, idempotencyKey, repeats, data, subjects, recipients });
}

export function emitDocumentEvents(
  emitter: Emitter,
  types: readonly DocumentEvent[],
  document: DocumentState,
  task: TaskState | undefined,
): void {
  if (emitter.isSilent) return;
  const { id, run, revision, status, details } = document;
  for (const type of types) {
    const reason = status === "rejected" ? details.reason : undefined;
    const members = { document_id: id, run, revision, reason, ...documentMembers(document) };
    emitAbout(emitter, document, task, { type, resourceId: id, members, mayLink: true });
  }
}
