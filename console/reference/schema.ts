/** As much of JSON Schema as the API and the catalogue use. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
}

export function typeOf(schema: Schema): string {
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(" | ");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `list (${typeOf(schema.items)})`;
  return schema.type ?? "any";
}

export function notesOn(schema: Schema, isRequired: boolean): string {
  const { minimum, maximum, default: fallback } = schema;
  const notes = [
    typeOf(schema),
    minimum !== undefined && maximum !== undefined && `${minimum} to ${maximum}`,
    fallback === undefined ? !isRequired && "optional" : `default ${JSON.stringify(fallback)}`,
  ];
  return notes.filter(Boolean).join(" · ");
}

/** The objects with named members that a value, or each of its items, may be. */
export function shapesOf(schema: Schema): Schema[] {
  if (schema.anyOf) return schema.anyOf.flatMap(shapesOf);
  if (schema.items) return shapesOf(schema.items);
  return Object.keys(schema.properties ?? {}).length > 0 ? [schema] : [];
}
