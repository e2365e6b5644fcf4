import { WaybillError } from "./error.js";

export type QueryValue = string | number | boolean | Date | readonly string[] | null | undefined;

/** A path with each id as one segment, whatever it holds: path`/tenants/${tenant}`. */
export function path(parts: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(parts, ...ids.map(segment));
}

function segment(id: string): string {
  // URLs resolve "." and ".." however they are escaped, and an empty id would name the list.
  if (typeof id === "string" && !/^\.{0,2}$|\p{Surrogate}/u.test(id)) return encodeURIComponent(id);
  throw new WaybillError("invalid_id", `${JSON.stringify(id)} cannot be an id.`);
}

export function queryString(query: object = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query) as [string, QueryValue][]) {
    if (value === undefined || value === null) continue;
    search.set(name, value instanceof Date ? value.toISOString() : String(value));
  }
  const text = search.toString();
  return text && `?${text}`;
}
