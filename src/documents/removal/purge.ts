import { inSmallSteps } from "../../history/erase-step.js";
import type { Database } from "../../store/database.js";
import type { Position } from "../../store/documents/documents.js";
import { condemnPdfsOf, readPdfsOf } from "../../store/documents/pdfs.js";
import type { RecordKey } from "../../store/documents/records.js";
import {
  deleteDocuments,
  deleteSomeTasksLinksAndTrails,
  emptyDocuments,
  emptyLinksOf,
  endRemovals,
  type Removal,
  readDocumentsOfTask,
  readDocumentsOfTenant,
} from "../../store/documents/removals.js";
import { readSomeEventsOf, type Subject } from "../../store/documents/subjects.js";
import { deleteTrails } from "../../store/documents/trail.js";
import { eraseEvents } from "../../store/erasure.js";
import { untilNoneLeft } from "../../store/sql.js";
import { deleteCondemnedPdf } from "../pdf/discard.js";

const ROWS_PER_READ = 200;

/** Deletes what removed records leave behind, in small steps that any node can do or redo. */
export class Purge {
  constructor(
    private readonly database: Database,
    private readonly signal?: AbortSignal,
  ) {}

  /** The removals must have one cause. */
  async finish(removals: readonly Removal[]): Promise<void> {
    const withEvents = removals[0]?.cause === "erasure";
    const tasks = removals.filter(({ kind }) => kind === "task");
    const documents = removals.filter(({ kind }) => kind === "document");
    // Events go first, since their deliveries may still be pending.
    if (withEvents) await this.#events("task", tasks);
    for (const task of tasks) await this.#documentsOf(task, withEvents);
    if (documents.length > 0) await this.#belongings(documents, withEvents);
    if (!this.signal?.aborted)
      await this.database.commit([deleteTrails("task", tasks), endRemovals(removals)]);
  }

  async tenant(tenantRef: number): Promise<void> {
    const { database, signal } = this;
    while (!signal?.aborted) {
      const documents = await readDocumentsOfTenant(database, tenantRef, ROWS_PER_READ);
      if (documents.length === 0) break;
      await this.#belongings(documents, false);
      for (const step of inSmallSteps(documents)) await database.commit([deleteDocuments(step)]);
    }
    await untilNoneLeft(database, deleteSomeTasksLinksAndTrails(tenantRef, ROWS_PER_READ), signal);
  }

  async #documentsOf(task: RecordKey, withEvents: boolean): Promise<void> {
    const { database } = this;
    let position: Position | undefined;
    while (!this.signal?.aborted) {
      const documents = await readDocumentsOfTask(database, task, position, ROWS_PER_READ);
      const last = documents.at(-1);
      if (!last) return;
      for (const step of inSmallSteps(documents)) await database.commit([emptyDocuments(step)]);
      await this.#belongings(documents, withEvents);
      position = [last.pageOrder, last.id];
    }
  }

  async #belongings(documents: readonly RecordKey[], withEvents: boolean): Promise<void> {
    const { database, signal } = this;
    if (withEvents) await this.#events("document", documents);
    await database.commit([
      emptyLinksOf(documents),
      condemnPdfsOf(documents),
      deleteTrails("document", documents),
    ]);
    for (const { id } of await readPdfsOf(database, documents)) {
      await deleteCondemnedPdf(database, id, signal);
    }
  }

  async #events(kind: Subject["kind"], keys: readonly RecordKey[]): Promise<void> {
    while (!this.signal?.aborted) {
      const events = await readSomeEventsOf(this.database, kind, keys);
      if (events.length === 0) return;
      for (const step of inSmallSteps(events)) {
        await this.database.commit(eraseEvents(step.map(({ id }) => id)));
      }
    }
  }
}
