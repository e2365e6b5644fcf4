import type { Database, Step } from "../../store/database.js";
import type { RecordKey } from "../../store/documents/records.js";
import { STORED_DOCUMENT, STORED_LINK, STORED_TASK } from "../stored.js";
import { Shelf } from "./shelf.js";

/** The records that a report names. A link brings its document, and a document its task. */
export interface Needs {
  readonly link?: string;
  readonly documents?: readonly string[];
  readonly task?: string | null | undefined;
}

export interface TenantNeeds {
  readonly tenantRef: number;
  readonly needs: Needs;
}

/** All that a batch of reports works on. It is read once, changed in memory and written once. */
export class Workspace {
  readonly tasks = new Shelf(STORED_TASK);
  readonly documents = new Shelf(STORED_DOCUMENT);
  readonly links = new Shelf(STORED_LINK);
  readonly #shelves = [this.tasks, this.documents, this.links];

  static async load(database: Database, wanted: readonly TenantNeeds[]): Promise<Workspace> {
    const workspace = new Workspace();
    const { links, documents, tasks } = workspace;
    const [linkKeys, documentKeys, taskKeys]: [RecordKey[], RecordKey[], RecordKey[]] = [
      [],
      [],
      [],
    ];
    for (const { tenantRef, needs } of wanted) {
      if (needs.link) linkKeys.push({ tenantRef, id: needs.link });
      for (const id of needs.documents ?? []) documentKeys.push({ tenantRef, id });
      if (needs.task) taskKeys.push({ tenantRef, id: needs.task });
    }
    await links.load(database, linkKeys);
    for (const { tenantRef, state } of links.slots()) {
      if (state?.document_id) documentKeys.push({ tenantRef, id: state.document_id });
    }
    await documents.load(database, documentKeys);
    for (const { tenantRef, state } of documents.slots()) {
      if (state?.taskId) taskKeys.push({ tenantRef, id: state.taskId });
    }
    await tasks.load(database, taskKeys);
    return workspace;
  }

  get isChanged(): boolean {
    return this.#shelves.some((shelf) => shelf.slots().some((slot) => slot.isChanged));
  }

  /** The same for two loads of the same needs, if nothing changed in between. */
  get versions(): string {
    return this.#shelves.flatMap((shelf) => shelf.slots().map((slot) => slot.version)).join();
  }

  keepChanges(): void {
    for (const shelf of this.#shelves) shelf.keepChanges();
  }

  undoChanges(): void {
    for (const shelf of this.#shelves) shelf.undoChanges();
  }

  steps(now: number): Step[] {
    return this.#shelves.flatMap((shelf) => shelf.steps(now));
  }
}
