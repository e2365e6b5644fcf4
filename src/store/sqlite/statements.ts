import type { Bulk, Step, Value } from "../database.js";
import type { Statement } from "./messages.js";
import { packBytes } from "./pack-bytes.js";

const texts = new WeakMap<Bulk, string>();

/** A key that is taken fails such an insert, and so needs no count of the rows that went in. */
function isPlainInsert({ action, merge, onMiss }: Bulk): boolean {
  return action === "insert" && !merge && onMiss === "conflict";
}

function bulkText(bulk: Bulk): string {
  const { action, table, match = {}, set = {}, merge } = bulk;
  const [matched, assigned] = [Object.keys(match), Object.keys(set)];
  const equalities = (columns: string[]): string[] => columns.map((column) => `${column} = ?`);
  const where = `WHERE ${equalities(matched).join(" AND ")}`;
  switch (action) {
    case "insert": {
      const columns = [...matched, ...assigned];
      const marks = columns.map(() => "?");
      // The whole commit is undone anyway. OR FAIL spares the journal that would undo the statement.
      if (isPlainInsert(bulk)) return `INSERT OR FAIL INTO ${table} (${columns}) VALUES (${marks})`;
      const otherwise = merge ? `(${matched}) DO UPDATE SET ${merge}` : "DO NOTHING";
      return `INSERT INTO ${table} AS stored (${columns}) VALUES (${marks}) ON CONFLICT ${otherwise}`;
    }
    case "update":
      return `UPDATE ${table} SET ${equalities(assigned)} ${where}`;
    case "delete":
      return `DELETE FROM ${table} ${where}`;
    case "check":
      return `SELECT 1 FROM ${table} ${where}`;
  }
}

function toStatement(step: Step): Statement {
  if (!("bulk" in step)) {
    const onMiss = step.required ? "conflict" : "ignore";
    return { text: step.text, values: [...step.values], onMiss };
  }
  const { bulk, rows } = step;
  const text = texts.get(bulk) ?? bulkText(bulk);
  texts.set(bulk, text);

  // In an UPDATE, the values to set come before the values to match.
  const shift = bulk.action === "update" ? Object.keys(bulk.match ?? {}).length : 0;
  const width = rows[0]?.length ?? 1;
  const values: Value[] = [];
  for (const row of rows) {
    for (let index = shift; index < width; index++) values.push(row[index] as Value);
    for (let index = 0; index < shift; index++) values.push(row[index] as Value);
  }
  return { text, values, width, takesMoreRows: isPlainInsert(bulk), onMiss: bulk.onMiss };
}

/** Gives them with the one buffer that holds all their byte strings. */
export function toStatements(steps: readonly Step[]): [Statement[], ArrayBuffer] {
  const statements = steps.map(toStatement);
  const places: [values: Value[], index: number][] = [];
  for (const { values } of statements) {
    for (let index = 0; index < values.length; index++) {
      if (values[index] instanceof Uint8Array) places.push([values, index]);
    }
  }
  const [views, packed] = packBytes(places.map(([values, index]) => values[index] as Uint8Array));
  for (const [number, [values, index]] of places.entries()) values[index] = views[number] ?? null;
  return [statements, packed];
}
