import { findDocument, findTask } from "../documents/reading.js";
import type { Database } from "../store/database.js";
import { countOwnEvents } from "../store/documents/caused-events.js";
import type { RecordKey } from "../store/documents/records.js";
import type { Subject } from "../store/documents/subjects.js";
import { readTrail, type TrailEntry } from "../store/documents/trail.js";
import {
  type Finding,
  findingsOfReprocessing,
  findingsOfTask,
  findingsOfTrail,
  STILL_PROCESSING,
} from "./findings.js";

/** What was reported about a task or document, and what follows from that. */
export interface Story {
  readonly kind: Subject["kind"];
  readonly status: string | null;
  readonly trail: TrailEntry[];
  readonly findings: Finding[];
}

async function readReports(
  database: Database,
  subject: Subject & RecordKey,
): Promise<Pick<Story, "trail" | "findings">> {
  // In this order, a report that comes in between cannot make an event look removed.
  const trail = await readTrail(database, subject);
  return { trail, findings: findingsOfTrail(trail, await countOwnEvents(database, subject)) };
}

export async function readTaskStory(
  database: Database,
  key: RecordKey,
): Promise<Story | undefined> {
  const task = await findTask(database, key);
  if (!task) return undefined;
  const { trail, findings } = await readReports(database, { ...key, kind: "task" });
  const all = [...findingsOfTask(task), ...findingsOfReprocessing(task, trail), ...findings];
  return { kind: "task", status: task.status, trail, findings: all };
}

export async function readDocumentStory(
  database: Database,
  key: RecordKey,
): Promise<Story | undefined> {
  const document = await findDocument(database, key, { withData: false });
  if (!document) return undefined;
  const { status, taskId } = document;
  const task = taskId === null ? undefined : await findTask(database, { ...key, id: taskId });
  const { trail, findings } = await readReports(database, { ...key, kind: "document" });
  const all = [
    ...(status === "processing" ? [STILL_PROCESSING] : []),
    ...(task ? findingsOfTask(task) : []),
    ...findings,
  ];
  return { kind: "document", status, trail, findings: all };
}
