import { Kind, type Static, type TObject, type TSchema } from "@sinclair/typebox";
import { type TypeCheck, TypeCompiler } from "@sinclair/typebox/compiler";
import { type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { invalid, Refusal, tooLarge } from "../base/refusal.js";
import type { RawShape } from "../json/parse.js";
import { RawJson } from "../json/raw-json.js";
import { type Annotations, CAPACITY, EXPECTED, NOT_HERE, RAW_OBJECT } from "./schemas/keywords.js";

const checks = new WeakMap<TSchema, TypeCheck<TSchema>>();

/** Compiles on first use, so that routes which are never called cost the start nothing. */
function checkOf(schema: TSchema): TypeCheck<TSchema> {
  let check = checks.get(schema);
  if (!check) {
    check = TypeCompiler.Compile(schema);
    checks.set(schema, check);
  }
  return check;
}

/** `/events/3/type` as `events[3].type`. */
function fieldName(path: string): string {
  const name = path
    .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
    .replaceAll("/", ".")
    .slice(1, 200);
  return name.replaceAll("~1", "/").replaceAll("~0", "~");
}

/** What is wrong with a nullable value is what is wrong with it as its other type. */
function innermost(error: ValueError): ValueError {
  const isNullable = error.type === ValueErrorType.Union && error.schema.anyOf[1]?.type === "null";
  const inner = isNullable ? error.errors[0]?.First() : undefined;
  return inner ? innermost(inner) : error;
}

function refusalFor({ type, schema, value, message }: ValueError, field: string): Refusal {
  const notes = schema as Annotations;
  const expected = notes[EXPECTED];
  if (notes[CAPACITY] && (type === ValueErrorType.ArrayMaxItems || value instanceof RawJson)) {
    return tooLarge(`${field} can hold at most ${notes[CAPACITY]}. Split it, or send less.`);
  }
  if (type === ValueErrorType.ObjectAdditionalProperties) {
    const known = Object.keys(schema.properties).join(", ") || "none";
    const remedies = new Map(Object.entries(notes[NOT_HERE] ?? {}));
    const remedy = remedies.get(field) ?? `The known ones are: ${known}.`;
    return new Refusal(422, "unknown_field", `${field} is not a known field. ${remedy}`);
  }
  if (type === ValueErrorType.ObjectRequiredProperty) {
    return invalid(`${field} is required${expected ? `, and must be ${expected}` : ""}.`);
  }
  return invalid(expected ? `${field} must be ${expected}.` : `${field} is wrong. ${message}.`);
}

export function isValid(schema: TSchema, value: unknown): boolean {
  return checkOf(schema).Check(value);
}

/** The value, if it fits the schema. `root` names it in a refusal. */
export function validated<Schema extends TSchema>(
  schema: Schema,
  value: unknown,
  root: string,
): Static<Schema> {
  const error = isValid(schema, value) ? undefined : checkOf(schema).Errors(value).First();
  if (!error) return value;
  const cause = innermost(error);
  const field = fieldName(cause.path);
  throw refusalFor(cause, field || root).about(field);
}

function queryValue(schema: TSchema | undefined, text: unknown): unknown {
  if (typeof text !== "string") return text;
  if (schema?.type === "integer" && /^\d{1,15}$/.test(text)) return Number(text);
  if (schema?.type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  return text;
}

/** A parameter with no value, as a form sends for an empty field, counts as left out. */
export function validatedQuery(schema: TObject, query: object): unknown {
  const given = Object.entries(query).filter(([, text]) => text !== "");
  const typed = given.map(([name, text]) => [name, queryValue(schema.properties[name], text)]);
  return validated(schema, Object.fromEntries(typed), "The query");
}

/** Where in a body the schema has members that must stay as they were written. */
export function rawShapeOf(schema: TSchema): RawShape | undefined {
  if (schema[Kind] === RAW_OBJECT) return "raw";
  if (schema.anyOf) return (schema.anyOf as TSchema[]).map(rawShapeOf).find(Boolean);
  const itemShape = schema.items && rawShapeOf(schema.items);
  if (itemShape) return [itemShape];
  const members = Object.entries<TSchema>(schema.properties ?? {})
    .map(([name, member]) => [name, rawShapeOf(member)] as const)
    .filter((entry): entry is [string, RawShape] => entry[1] !== undefined);
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}
