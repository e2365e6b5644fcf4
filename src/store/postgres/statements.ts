import type { Bulk, BulkStep, Columns, Lookup, Query, QueryStep, Value } from "../database.js";
import { encodeColumn, SQL_TYPES, TYPE_OIDS } from "./arrays.js";

/** SQL with `$1` for a value. A Buffer is sent in binary, and a string as text. */
export interface Statement {
  readonly text: string;
  readonly values?: (string | Buffer | null)[];
  /** The values' types. PostgreSQL infers any that is 0 or left out. */
  readonly types?: number[];
  /** It runs often and has only one plan, so the server may keep that however the tables grow. */
  readonly isKept?: boolean;
}

const INFERRED = 0;
const INT4 = 23;
const FLOAT8 = 701;

/** A number gets the type that it would have as a literal. */
function typeOf(value: Value): number {
  if (typeof value !== "number") return value instanceof Uint8Array ? TYPE_OIDS.bytes : INFERRED;
  if (!Number.isSafeInteger(value)) return FLOAT8;
  return Math.abs(value) < 2 ** 31 ? INT4 : TYPE_OIDS.integer;
}

function toParameter(value: Value): string | Buffer | null {
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);
  return value === null ? null : String(value);
}

export function queryStatement({ text, values }: Query): Statement {
  let count = 0;
  return {
    text: text.replace(/'[^']*'|\?/g, (found) => (found === "?" ? `$${++count}` : found)),
    values: values.map(toParameter),
    types: values.map(typeOf),
  };
}

/** Whether the statement is a change that gives no rows. */
export function isSilent({ text }: Query): boolean {
  return /\b(INSERT|UPDATE|DELETE)\b/.test(text) && !/\bRETURNING\b/.test(text);
}

/** The server judges a required step itself, so that a commit never waits for this process. */
export function stepStatement(step: QueryStep): Statement {
  if (!step.required) return queryStatement(step);
  const text = `
    WITH step AS (${step.text} ${isSilent(step) ? "RETURNING 1" : ""})
    SELECT * FROM step WHERE (SELECT waybill.require(EXISTS (SELECT FROM step)))`;
  return queryStatement({ text, values: step.values });
}

const arraysOf = (...groups: Columns[]): string[] =>
  groups
    .flatMap((columns) => Object.values(columns))
    .map((type, index) => `$${index + 1}::${SQL_TYPES[type]}[]`);

/** A table of the rows that were sent, with the columns `_0`, `_1` and so on, and `_place`. */
function given(arrays: string[]): string {
  const names = arrays.map((_, index) => `_${index}`);
  return `unnest(${arrays}) WITH ORDINALITY AS given (${names}, _place)`;
}

function insertText({ table, match = {}, set = {}, merge, onMiss }: Bulk): string {
  // In the select list, unnest streams its rows. In FROM it would copy them all first.
  const columns = arraysOf(match, set).map((array) => `unnest(${array})`);
  const ignoring = onMiss === "ignore" ? "ON CONFLICT DO NOTHING" : "";
  return `
    INSERT INTO ${table} AS stored (${Object.keys({ ...match, ...set })}) SELECT ${columns}
    ${merge ? `ON CONFLICT (${Object.keys(match)}) DO UPDATE SET ${merge}` : ignoring}`;
}

/** Gives the `_place` of a given row for each row that it matches. */
function matchingText({ action, table, match = {}, set = {}, lockFree }: Bulk): string {
  const rows = given(arraysOf(match, set));
  // With a plain equality on a key's first column, a planner that takes the table for empty may walk
  // all of it, and compare each of its rows with each that was given.
  const matched = Object.keys(match).map((name, index) =>
    index === 0 && action !== "check"
      ? `t.${name} = ANY (ARRAY[given._0])`
      : `t.${name} = given._${index}`,
  );
  const where = `WHERE ${matched.join(" AND ")}`;
  if (action === "delete") return `DELETE FROM ${table} t USING ${rows} ${where} RETURNING _place`;
  if (action === "check") {
    const row = `SELECT FROM ${table} t ${where} LIMIT 1 ${lockFree ? "" : "FOR SHARE"}`;
    return `SELECT _place FROM ${rows}, LATERAL (${row}) found`;
  }
  const assigned = Object.keys(set).map(
    (name, index) => `${name} = given._${matched.length + index}`,
  );
  return `UPDATE ${table} t SET ${assigned} FROM ${rows} ${where} RETURNING _place`;
}

/** Except for an insert, it gives one row: the `count`, and the `missed` positions as text. */
function bulkText(bulk: Bulk): string {
  if (bulk.action === "insert") return insertText(bulk);
  const [first] = arraysOf(bulk.match ?? {});
  const verdicts = {
    ignore: "",
    conflict: `, waybill.require(count(DISTINCT _place) = cardinality(${first}))`,
    report: `, array_to_string(ARRAY(
      SELECT generate_series(0, cardinality(${first}) - 1) EXCEPT SELECT _place - 1 FROM hits ORDER BY 1
    ), ',') AS missed`,
  };
  return `WITH hits AS (${matchingText(bulk)}) SELECT count(*) ${verdicts[bulk.onMiss]} FROM hits`;
}

/** OFFSET keeps the planner from merging the lookup into a join, so it runs row by row, in order. */
function lookupText({ arguments: columns, text }: Lookup<string>): string {
  const names = Object.keys(columns);
  const each = text.replace(/@(\w+)/g, (_, name: string) => `given._${names.indexOf(name)}`);
  return `
    SELECT found.* FROM ${given(arraysOf(columns))},
    LATERAL (SELECT * FROM (${each}) lookup OFFSET 0) found`;
}

const texts = new WeakMap<object, string>();

function remembered<Key extends object>(key: Key, write: (key: Key) => string): string {
  const text = texts.get(key) ?? write(key);
  texts.set(key, text);
  return text;
}

export function bulkStatement({ bulk, rows }: BulkStep): Statement {
  const types = [...Object.values(bulk.match ?? {}), ...Object.values(bulk.set ?? {})];
  const values = types.map((type, column) => encodeColumn(type, rows, column));
  const isKept = bulk.action === "insert" || bulk.hasOneIndex === true;
  return { text: remembered(bulk, bulkText), values, isKept };
}

export function lookupStatement<Name extends string>(
  lookup: Lookup<Name>,
  argumentSets: readonly Record<Name, Value>[],
): Statement {
  const names = Object.keys(lookup.arguments) as Name[];
  const rows = argumentSets.map((set) => names.map((name) => set[name]));
  const values = names.map((name, column) => encodeColumn(lookup.arguments[name], rows, column));
  return { text: remembered(lookup, lookupText), values };
}
