/** The keywords of JSON Schema that a list of fields shows. */
export interface Schema {
  type?: string | string[];
  $ref?: string;
  oneOf?: Schema[];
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
  const forms = schema.anyOf ?? schema.oneOf;
  if (forms) return [...new Set(forms.map(typeOf))].join(" | ");
  const values = schema.const !== undefined ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `list (${typeOf(schema.items)})`;
  return [schema.type ?? schema.$ref ?? "any"].flat().join(" | ");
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
  const forms = schema.anyOf ?? schema.oneOf;
  if (forms) return forms.flatMap(shapesOf);
  if (schema.items) return shapesOf(schema.items);
  return Object.keys(schema.properties ?? {}).length > 0 ? [schema] : [];
}
