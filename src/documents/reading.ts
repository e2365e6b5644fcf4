import { notFound, Refusal } from "../base/refusal.js";
import type { Database } from "../store/database.js";
import {
  type Member,
  type MemberFilter,
  membersQuery,
  readDocuments,
  readResultRows,
} from "../store/documents/documents.js";
import { type RecordKey, readTasks } from "../store/documents/records.js";
import type { DocumentState } from "./rules/document.js";
import type { TaskState } from "./rules/task.js";
import { decodeDocument, STORED_TASK } from "./stored.js";

export async function findTask(database: Database, key: RecordKey): Promise<TaskState | undefined> {
  const [row] = await readTasks(database, [key]);
  return row?.state ? STORED_TASK.decode({ ...row, state: row.state }) : undefined;
}

/** A task that only its documents have named is not there yet. */
export async function requireTask(database: Database, key: RecordKey): Promise<TaskState> {
  const task = await findTask(database, key);
  if (!task?.status) throw notFound("task", key.id);
  return task;
}

export async function findDocument(
  database: Database,
  key: RecordKey,
  { withData }: { withData: boolean },
): Promise<DocumentState | undefined> {
  const [row] = await readDocuments(database, [key], withData ? undefined : 0);
  const document = row?.state ? decodeDocument({ ...row, state: row.state }) : undefined;
  const hasLostTask =
    document?.taskId && !(await findTask(database, { ...key, id: document.taskId }));
  return hasLostTask ? undefined : document;
}

export async function requireDocument(
  database: Database,
  key: RecordKey,
  options: { withData: boolean },
): Promise<DocumentState> {
  const document = await findDocument(database, key, options);
  if (!document) throw notFound("document", key.id);
  return document;
}

/** The task's live results, in order, without their data. */
export async function listResults(
  database: Database,
  key: RecordKey,
  filter: Omit<MemberFilter, "fromRun">,
): Promise<Member[]> {
  const { everDecided, run } = await requireTask(database, key);
  if (everDecided) return database.scan(membersQuery(key, { ...filter, fromRun: run }));
  const message = `The task "${key.id}" has not ended yet. Ask again once task.completed has come.`;
  throw new Refusal(409, "task_not_decided", message);
}

export async function readResults(
  database: Database,
  tenantRef: number,
  results: readonly Member[],
): Promise<DocumentState[]> {
  const keys = results.map(({ id }) => ({ tenantRef, id }));
  return (await readResultRows(database, keys)).map(decodeDocument);
}
