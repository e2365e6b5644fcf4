import { memberOf } from "./faults.js";

export type Keywords = Record<string, unknown>;

export interface Subschema {
  readonly field: string;
  readonly keywords: Keywords;
}

/** Keywords whose value is a schema or a list of them. */
const HOLDERS = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** Keywords whose value has a schema under each name. */
const MAPS = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** The schema and every schema in it, each with its place. */
export function* subschemas(schema: unknown, field: string): Generator<Subschema> {
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) return;
  yield { field, keywords: schema as Keywords };
  for (const [keyword, value] of Object.entries(schema)) {
    const place = memberOf(field, keyword);
    if (MAPS.has(keyword) || (HOLDERS.has(keyword) && Array.isArray(value))) {
      for (const [name, inner] of Object.entries(value ?? {}))
        yield* subschemas(inner, memberOf(place, name));
    } else if (HOLDERS.has(keyword)) {
      yield* subschemas(value, place);
    }
  }
}
