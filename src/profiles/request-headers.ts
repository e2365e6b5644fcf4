/** A Fetch API `Headers`, or a plain object whose names are in any letter case. */
export type RequestHeaders =
  | { get(name: string): string | null | undefined }
  | { readonly [name: string]: string | readonly string[] | undefined };

/** A header's value, or "" if it is absent. Several values are joined with `separator`. */
export function readHeader(headers: RequestHeaders, name: string, separator = ","): string {
  const value = findHeader(headers, name.toLowerCase()) ?? "";
  return (Array.isArray(value) ? value.join(separator) : String(value)).trim();
}

function findHeader(headers: RequestHeaders, name: string): unknown {
  if (typeof headers.get === "function") return headers.get(name);
  const plain = headers as Record<string, unknown>;
  return plain[name] ?? Object.entries(plain).find(([key]) => key.toLowerCase() === name)?.[1];
}
