import { FieldError } from "../../api/errors.js";

export interface HeaderRow {
  key: number;
  name: string;
  value: string;
  /** What the API shows for a saved value. Sent back, it keeps that value. */
  mask?: string;
}

let lastKey = 0;

export function newHeaderRow(name = "", value = ""): HeaderRow {
  return { key: ++lastKey, name, value };
}

export function savedHeaderRow([name, mask]: [string, string]): HeaderRow {
  return { ...newHeaderRow(name), mask };
}

function pastedPairs(text: string): [string, unknown][] {
  if (!text.trim().startsWith("{")) {
    return [...text.matchAll(/^([^:\n]+):(.*)$/gm)].map(([, name = "", value]) => [name, value]);
  }
  try {
    return Object.entries(JSON.parse(text));
  } catch {
    return [];
  }
}

/** The headers in a pasted JSON object, or in lines of `Name: value`. */
export function pastedHeaderRows(text: string): HeaderRow[] {
  return pastedPairs(text).map(([name, value]) => newHeaderRow(name.trim(), String(value).trim()));
}

export function headersOf(rows: readonly HeaderRow[]): Record<string, string> {
  const headers = new Map<string, string>();
  for (const { name: typed, value, mask } of rows) {
    const name = typed.trim();
    if (!name && !value) continue;
    if (!name) throw new FieldError("headers", "Give each header a name.");
    if (headers.has(name)) throw new FieldError("headers", `${name} is here twice. Keep one.`);
    headers.set(name, value || (mask ?? ""));
  }
  return Object.fromEntries(headers);
}
