import { namedObjects, typeOf } from "./schema-types.mjs";

const NOTICE = "Generated from src/catalogue/ by `npm run generate`. Do not edit.";

const INTRODUCTION = `# Events

These are the events that Waybill causes itself, with the data of each. The endpoint's profile puts
its envelope around the data; in \`plainterms\`, the data's members sit beside the envelope's.
[Tasks and documents](documents.md) says which reports cause them.

\`GET /api/v1/event-types\` gives the same catalogue with a JSON Schema for each event, and
\`waybill/receiver\` has the TypeScript types. A name that ends in \`?\` may be absent. Later versions
may add members, so ignore those that you do not know.`;

/** The text of each file that follows from the catalogue, by its path. */
export function generatedFiles(catalogue) {
  const eventTypes = [...catalogue.values()];
  return new Map([
    ["docs/events.md", reference(eventTypes)],
    ["src/receiver/event-payloads.ts", declarations(eventTypes)],
  ]);
}

function declarations(eventTypes) {
  const member = (name, schema, description) =>
    `${description ? `  /** ${description} */\n` : ""}  ${name}: ${typeOf(schema)};\n`;
  const events = eventTypes.map((it) => member(`"${it.name}"`, it.schema, it.description));
  const objects = namedObjects(eventTypes).map(({ title, members }) => {
    const lines = members.map(({ name, schema }) => member(name, schema, schema.description));
    return `export interface ${title} {\n${lines.join("")}}\n`;
  });
  return [
    `// ${NOTICE}\n`,
    `/** The data of each built-in event, by its name. */\nexport interface EventData {\n${events.join("")}}\n`,
    ...objects,
  ].join("\n");
}

function linkedType(schema) {
  return typeOf(schema, (title) => `[${title}](#${title.toLowerCase()})`)
    .replaceAll("Record<string, unknown>", "object")
    .replaceAll(" | ", " or ")
    .replace(/"[^"]*"/g, "`$&`");
}

function table(headings, rows) {
  const lines = [headings, headings.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function reference(eventTypes) {
  const overview = eventTypes.map((it) => [
    `\`${it.name}\``,
    it.description,
    linkedType(it.schema),
  ]);
  const examples = eventTypes.flatMap(({ name, example }) => [
    `### \`${name}\``,
    `\`\`\`json\n${JSON.stringify(example, null, 2)}\n\`\`\``,
  ]);
  const objects = namedObjects(eventTypes).flatMap(({ title, members }) => [
    `### ${title}`,
    table(
      ["Member", "Type", "Notes"],
      members.map(({ name, schema }) => [`\`${name}\``, linkedType(schema), schema.description]),
    ),
  ]);
  const sections = [
    `<!-- ${NOTICE} -->`,
    INTRODUCTION,
    table(["Event", "When", "Data"], overview),
    "## Examples",
    ...examples,
    "## Types",
    ...objects,
  ];
  return `${sections.join("\n\n")}\n`;
}
