import { tooLarge } from "../base/refusal.js";
import { MIB } from "../base/sizes.js";
import { RawJson } from "../json/raw-json.js";
import type { Database, Value } from "../store/database.js";
import {
  DOCUMENTS,
  type DocumentRow,
  type Member,
  readDocuments,
} from "../store/documents/documents.js";
import {
  LINKS,
  type RecordKey,
  type RecordRow,
  type RecordTable,
  readLinks,
  readTasks,
  TASKS,
} from "../store/documents/records.js";
import { type DocumentState, hasResult, templateGroupOf } from "./rules/document.js";
import type { LinkState } from "./rules/link.js";
import type { TaskState } from "./rules/task.js";

const SMALL_DOCUMENT_BYTES = 8 * 1024;
const MAX_LOADED_MIB = 128;
const AFTER_EVERY_PAGE = 2 ** 31;

/** How one kind of state is kept in its table. */
export interface Stored<State, Row extends RecordRow = RecordRow> {
  readonly kind: "task" | "document" | "link";
  readonly table: RecordTable;
  read(database: Database, keys: readonly RecordKey[]): Promise<Row[]>;
  decode(row: Row & { state: string }): State;
  /** The `state` column, and then the table's own columns. */
  encode(state: State): Value[];
  /** The same, for a record that is gone. */
  encodeRemains(state: State): Value[];
}

export const STORED_TASK: Stored<TaskState> = {
  kind: "task",
  table: TASKS,
  read: readTasks,
  decode: ({ state }) => JSON.parse(state),
  encode: (task) => [JSON.stringify(task)],
  encodeRemains: () => [null],
};

export const STORED_LINK: Stored<LinkState> = {
  kind: "link",
  table: LINKS,
  read: readLinks,
  decode: ({ state }) => JSON.parse(state),
  encode: (link) => [JSON.stringify(link), link.document_id],
  encodeRemains: () => [null, null],
};

export const STORED_DOCUMENT: Stored<DocumentState, DocumentRow> = {
  kind: "document",
  table: DOCUMENTS,
  read: readWithinBounds,
  decode: decodeDocument,
  encode(document) {
    const { pageOrder, resultRun, templateGroup } = memberOf(document);
    const { extraction_data, value } = document.data;
    const state = JSON.stringify({ ...document, data: undefined });
    const data = [extraction_data?.bytes ?? null, value?.bytes ?? null];
    return [state, document.taskId, pageOrder, resultRun, templateGroup, ...data];
  },
  encodeRemains(document) {
    return [null, document.taskId, memberOf(document).pageOrder, 0, null, null, null];
  },
};

export function decodeDocument(row: {
  state: string;
  extractionData: Buffer | null;
  valueData?: Buffer | null;
}): DocumentState {
  const raw = (bytes?: Buffer | null): RawJson | null => (bytes ? new RawJson(bytes) : null);
  const document = JSON.parse(row.state);
  document.data = { extraction_data: raw(row.extractionData), value: raw(row.valueData) };
  return document;
}

export function memberOf(document: DocumentState): Member {
  return {
    id: document.id,
    pageOrder: document.details.page_start ?? AFTER_EVERY_PAGE,
    resultRun: hasResult(document) ? document.run : 0,
    templateGroup: templateGroupOf(document),
    size: document.data.extraction_data?.bytes.length ?? 0,
  };
}

/** A small report can name thousands of large documents, so their sizes are read first. */
async function readWithinBounds(
  database: Database,
  keys: readonly RecordKey[],
): Promise<DocumentRow[]> {
  const rows = await readDocuments(database, keys, SMALL_DOCUMENT_BYTES);
  const large = rows.filter(({ size }) => size > SMALL_DOCUMENT_BYTES);
  if (large.length === 0) return rows;
  if (large.reduce((sum, { size }) => sum + size, 0) > MAX_LOADED_MIB * MIB) {
    throw tooLarge(
      `The documents in this report already hold over ${MAX_LOADED_MIB} MiB. Report them one by one, and give the task a document_count.`,
    );
  }
  const small = rows.filter(({ size }) => size <= SMALL_DOCUMENT_BYTES);
  return [...small, ...(await readDocuments(database, large))];
}
