import { createRequire } from "node:module";
import type { Ajv, Options, ValidateFunction } from "ajv";
import { Refusal } from "../../base/refusal.js";
import { faultOf } from "./faults.js";
import { type Keywords, type Subschema, subschemas } from "./subschemas.js";

// Ajv takes a while to load, and most installations have no schema.
const require = createRequire(import.meta.url);

const LATEST = "json-schema.org/draft/2020-12/schema";
const MODULES = new Map([
  [LATEST, "ajv/dist/2020.js"],
  ["json-schema.org/draft/2019-09/schema", "ajv/dist/2019.js"],
  ["json-schema.org/draft-07/schema", "ajv"],
]);

const OPTIONS: Options = {
  // Its strict mode refuses valid schemas too, and does not say where.
  strict: false,
  logger: false,
  validateSchema: false,
  ownProperties: true,
  // In binary, 19.99 is no exact multiple of 0.01.
  multipleOfPrecision: 5,
};

const NOTES = /^(x-.*|example|\$anchor)$/;

function invalidSchema(field: string, fault: string): Refusal {
  return new Refusal(422, "invalid_schema", `${field} ${fault}`).about(field);
}

/** A new one for each schema, so that none can refer to another, and an old one is freed whole. */
function compilerFor(dialect: unknown): Ajv {
  const module = MODULES.get(String(dialect).replace(/^https?:\/\/|#$/g, ""));
  if (!module)
    throw invalidSchema(
      "schema.$schema",
      "must name JSON Schema 2020-12, 2019-09 or draft-07. Leave it out for 2020-12.",
    );
  return require("ajv-formats")(new (require(module))(OPTIONS), { keywords: false });
}

function checkPattern(pattern: string, field: string): void {
  try {
    new RegExp(pattern, "u");
  } catch (error) {
    throw invalidSchema(
      field,
      `must be a JavaScript regular expression in Unicode mode. ${(error as Error).message}.`,
    );
  }
}

/** Refuses what the standard would silently ignore, since a misspelt rule checks nothing. */
function checkKeywords(ajv: Ajv, { field, keywords }: Subschema): void {
  for (const keyword of Object.keys(keywords)) {
    const isKnown = Object.hasOwn(ajv.RULES.keywords, keyword) && keyword !== "$async";
    if (isKnown || NOTES.test(keyword)) continue;
    throw invalidSchema(
      `${field}.${keyword}`,
      'is no keyword of JSON Schema. Correct it, move it under "properties" if it is a member\'s name, or start it with x- if it is a note.',
    );
  }
  const { format, pattern, patternProperties } = keywords;
  for (const keyword of ["$ref", "$dynamicRef", "$recursiveRef"]) {
    if (String(keywords[keyword] ?? "#").startsWith("#")) continue;
    throw invalidSchema(
      `${field}.${keyword}`,
      'refers outside the schema, and nothing is fetched. Copy that part into "$defs", and refer to "#/$defs/NAME".',
    );
  }
  if (typeof format === "string" && !Object.hasOwn(ajv.formats, format)) {
    throw invalidSchema(
      `${field}.format`,
      `must be left out, or be one of ${Object.keys(ajv.formats).join(", ")}.`,
    );
  }
  if (typeof pattern === "string") checkPattern(pattern, `${field}.pattern`);
  for (const name of Object.keys(patternProperties ?? {}))
    checkPattern(name, `${field}.patternProperties.${name}`);
}

/** Throws a Refusal that names the place, if the schema is wrong. */
export function compileSchema({ $schema = LATEST, ...schema }: Keywords): ValidateFunction {
  const ajv = compilerFor($schema);
  if (!ajv.validateSchema(schema)) {
    const { field, problem } = faultOf(ajv.errors ?? [], "schema");
    throw invalidSchema(field, `${problem}. Correct it, or name the schema's draft in $schema.`);
  }
  const parts = [...subschemas(schema, "schema")];
  for (const part of parts) checkKeywords(ajv, part);
  try {
    return ajv.compile(schema);
  } catch (error) {
    const { missingRef, message } = error as Error & { missingRef?: string };
    const lost = parts.find(({ keywords: { $ref } }) => $ref && missingRef?.endsWith(`${$ref}`));
    if (lost)
      throw invalidSchema(
        `${lost.field}.$ref`,
        'refers to a part that the schema lacks. Correct it, or add that part to "$defs".',
      );
    throw invalidSchema("schema", `cannot be compiled: ${message}. Correct that part.`);
  }
}
