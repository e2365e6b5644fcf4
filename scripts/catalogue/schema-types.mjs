/** A JSON Schema as a TypeScript type, with `nameOf` standing in for each part that has a title. */
export function typeOf(schema, nameOf = (title) => title) {
  if (schema.title) return nameOf(schema.title);
  if (schema.anyOf) return schema.anyOf.map((part) => typeOf(part, nameOf)).join(" | ");
  if (schema.enum) return schema.enum.map((word) => JSON.stringify(word)).join(" | ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.type === "array") return `${typeOf(schema.items, nameOf)}[]`;
  if (schema.properties) throw new Error(`Give this schema a title: ${JSON.stringify(schema)}`);
  if (schema.type === "object") return "Record<string, unknown>";
  return schema.type === "integer" ? "number" : schema.type;
}

/** Every part that has a title, once, with its members. */
export function namedObjects(eventTypes) {
  const found = new Map();
  const visit = (schema) => {
    const members = Object.entries(schema.properties ?? {});
    if (schema.title) found.set(schema.title, members.map(describeMember(schema)));
    for (const [, member] of members) visit(member);
    for (const part of schema.anyOf ?? []) visit(part);
    if (schema.items) visit(schema.items);
  };
  for (const { schema } of eventTypes) visit(schema);
  return [...found].map(([title, members]) => ({ title, members }));
}

function describeMember({ required = [] }) {
  return ([name, schema]) => ({ name: required.includes(name) ? name : `${name}?`, schema });
}
