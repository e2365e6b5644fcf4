import { isDeepStrictEqual } from "node:util";
import { isoTime, MINUTE } from "../../base/clock.js";
import { notFound } from "../../base/refusal.js";
import type { Tenant } from "../../directory/tenant.js";
import type { Database, Step } from "../../store/database.js";
import { keepPdfUntil, releasePdf } from "../../store/documents/pdfs.js";
import type { Subject } from "../../store/documents/subjects.js";
import type { TrailRow } from "../../store/documents/trail.js";
import { emitDocumentEvents } from "../emit/document-events.js";
import type { Emitter } from "../emit/emitter.js";
import { emitTaskEvents } from "../emit/task-events.js";
import { followDocument, type TaskTransition } from "../rules/decision.js";
import type { DocumentState } from "../rules/document.js";
import type { DocumentTransition } from "../rules/document-rules.js";
import { newTask, type TaskState } from "../rules/task.js";
import { PendingMembers } from "./pending-members.js";
import type { Needs, Workspace } from "./workspace.js";

/** A PDF that has been replaced stays this long, so that a download under way can end. */
const REPLACED_PDF_MS = 15 * MINUTE;

/** One report. `apply` runs again, on fresh state, if its commit conflicts. */
export interface Change<Result> {
  readonly needs: Needs;
  /** The size of the data that it brings. */
  readonly bytes?: number;
  apply(context: ChangeContext): Promise<Result>;
}

/** What one report may read and change. Nothing of it is kept if the report is refused. */
export class ChangeContext {
  /** Beyond the workspace's own. */
  readonly steps: Step[] = [];
  readonly trail: TrailRow[] = [];
  readonly tenant: Tenant;

  constructor(
    private readonly database: Database,
    readonly workspace: Workspace,
    readonly emitter: Emitter,
    readonly now: number,
  ) {
    this.tenant = emitter.tenant;
  }

  /** As stored, or new. */
  task(id: string): TaskState {
    return this.workspace.tasks.get(this.tenant.ref, id) ?? newTask(id, isoTime(this.now));
  }

  taskOf(document: DocumentState | undefined): TaskState | undefined {
    return document?.taskId ? this.task(document.taskId) : undefined;
  }

  /** Refuses one that is gone, also where it has yet to follow its task. */
  document(id: string): DocumentState | undefined {
    const document = this.workspace.documents.get(this.tenant.ref, id);
    if (document?.taskId) this.workspace.tasks.get(this.tenant.ref, document.taskId);
    return document;
  }

  requireDocument(id: string): DocumentState {
    const document = this.document(id);
    if (!document) throw notFound("document", id);
    return document;
  }

  /** Stores a document's transition, and whatever that does to its task. */
  async moveDocument(before: DocumentState, transition: DocumentTransition): Promise<void> {
    const task = this.taskOf(transition.state);
    const followed = task && followDocument(task, before, transition.state, isoTime(this.now));
    if (this.putDocument(transition, task) && followed) await this.putTask(followed, true);
  }

  /** Tells whether the document changed. */
  putDocument({ state, events }: DocumentTransition, task: TaskState | undefined): boolean {
    const { documents } = this.workspace;
    const before = documents.get(this.tenant.ref, state.id);
    const isRepeat = events.length === 0 && isDeepStrictEqual(before, state);
    this.#note("document", { state, events }, isRepeat);
    if (isRepeat) return false;
    documents.put(this.tenant.ref, state.id, state);
    if (before?.pdf?.id !== state.pdf?.id) {
      if (before?.pdf) this.steps.push(releasePdf(before.pdf.id, this.now + REPLACED_PDF_MS));
      if (state.pdf) this.steps.push(keepPdfUntil(state.pdf.id, null));
    }
    emitDocumentEvents(this.emitter, events, state, task);
    return true;
  }

  /** A task's version also guards its documents, so it is written whenever one of them changes. */
  async putTask(
    { state, events }: TaskTransition,
    documentsChanged: boolean,
    isReported = false,
  ): Promise<void> {
    const { tasks } = this.workspace;
    const before = tasks.get(this.tenant.ref, state.id);
    const isRepeat = !documentsChanged && isDeepStrictEqual(before, state);
    if (isReported || before?.status !== state.status)
      this.#note("task", { state, events }, isRepeat);
    if (isRepeat) return;
    tasks.put(this.tenant.ref, state.id, state);
    if (events.length === 0) return;
    const members = new PendingMembers(this.database, this.workspace, this.tenant.ref, state);
    await emitTaskEvents(this.emitter, events, state, members);
  }

  #note(
    kind: Subject["kind"],
    { state, events }: { state: TaskState | DocumentState; events: readonly string[] },
    isRepeat: boolean,
  ): void {
    const { id, run, status } = state;
    if (status === null) return;
    const { isSilent, ids } = this.emitter;
    const news = isSilent ? "imported_silently" : "reported";
    this.trail.push({
      tenantRef: this.tenant.ref,
      kind,
      id,
      run,
      status,
      outcome: isRepeat ? "repeated_report" : news,
      place: ids.next(),
      reports: 1,
      events: isSilent ? 0 : events.filter((type) => this.emitter.causes(type)).length,
    });
  }
}
