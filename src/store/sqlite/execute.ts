import type { StepResult } from "../database.js";
import type { Connection } from "./connection.js";
import { CONFLICT, type Failure, type Statement } from "./messages.js";

/** One statement for many rows opens each index once, and finds its end without a search. */
const ROWS_AT_ONCE = [32, 4, 1];

function conflict(): Failure {
  return { code: CONFLICT, message: "A row has changed since it was read." };
}

function runOnce(connection: Connection, { text, values, onMiss }: Statement): StepResult {
  const prepared = connection.prepare(text);
  const rows = prepared.reader ? prepared.all(values) : [];
  const count = prepared.reader ? rows.length : prepared.run(values).changes;
  if (count === 0 && onMiss === "conflict") throw conflict();
  return { count, rows, missed: [] };
}

function runForEachRow(connection: Connection, statement: Statement, width: number): StepResult {
  const { text, values, onMiss } = statement;
  const prepared = connection.prepare(text);
  const isCheck = prepared.reader;
  const missed: number[] = [];
  let count = 0;
  for (let start = 0; start < values.length; start += width) {
    const row = values.slice(start, start + width);
    const hits = isCheck
      ? Number(prepared.get(...row) !== undefined)
      : prepared.run(...row).changes;
    count += hits;
    if (hits === 0 && onMiss === "conflict") throw conflict();
    if (hits === 0 && onMiss === "report") missed.push(start / width);
  }
  return { count, rows: [], missed };
}

function insertRows(connection: Connection, statement: Statement, width: number): StepResult {
  const { text, values } = statement;
  const nextRow = `,${text.slice(text.lastIndexOf("("))}`;
  let start = 0;
  for (const rows of ROWS_AT_ONCE) {
    const size = rows * width;
    if (values.length - start < size) continue;
    const prepared = connection.prepare(text + nextRow.repeat(rows - 1));
    for (; start + size <= values.length; start += size) {
      prepared.run(...values.slice(start, start + size));
    }
  }
  return { count: values.length / width, rows: [], missed: [] };
}

/** Throws a `Failure`, after which the transaction must be undone. */
export function execute(connection: Connection, statement: Statement): StepResult {
  const { width, takesMoreRows } = statement;
  if (!width) return runOnce(connection, statement);
  return (takesMoreRows ? insertRows : runForEachRow)(connection, statement, width);
}
