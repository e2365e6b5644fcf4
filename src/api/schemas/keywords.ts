import {
  Kind,
  type SchemaOptions,
  type TBoolean,
  type TInteger,
  type TLiteral,
  type TNull,
  type TObject,
  type TOptional,
  type TProperties,
  type TSchema,
  type TString,
  type TUnion,
  type TUnsafe,
  Type,
  TypeRegistry,
} from "@sinclair/typebox";
import { MIB } from "../../base/sizes.js";
import { RawJson } from "../../json/raw-json.js";

// These are symbols, so that they stay out of the OpenAPI document.
/** Completes "FIELD must be …" in a refusal. */
export const EXPECTED = Symbol("expected");
/** Marks a size limit, past which the answer is 413. Completes "FIELD can hold at most …". */
export const CAPACITY = Symbol("capacity");
/** Remedies, by name, for members that people expect an object to take, but it does not. */
export const NOT_HERE = Symbol("not here");
const MAX_BYTES = Symbol("max bytes");

export interface Annotations {
  [EXPECTED]?: string;
  [CAPACITY]?: string;
  [NOT_HERE]?: Record<string, string>;
  [MAX_BYTES]?: number;
}

export const RAW_OBJECT = "RawObject";

TypeRegistry.Set<Annotations>(
  RAW_OBJECT,
  (schema, value) => value instanceof RawJson && value.bytes.length <= (schema[MAX_BYTES] ?? 0),
);

/** A JSON object that is passed on exactly as it was written. */
export function RawObject(description: string, maxMiB = 4): TUnsafe<RawJson> {
  return Type.Unsafe<RawJson>({
    [Kind]: RAW_OBJECT,
    [EXPECTED]: "a JSON object",
    [CAPACITY]: `${maxMiB} MiB`,
    [MAX_BYTES]: maxMiB * MIB,
    type: "object",
    description,
  });
}

/** An object that refuses members it does not know. */
export function Closed<Members extends TProperties>(
  members: Members,
  options: SchemaOptions & Annotations = {},
): TObject<Members> {
  return Type.Object(members, { ...options, additionalProperties: false });
}

export function Nullable<Schema extends TSchema>(
  schema: Schema,
  options?: SchemaOptions,
): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()], options);
}

/** A member that may be left out, or be null. */
export function Maybe<Schema extends TSchema>(
  schema: Schema,
  options?: SchemaOptions,
): TOptional<TUnion<[Schema, TNull]>> {
  return Type.Optional(Nullable(schema, options));
}

export function Flag(description?: string): TBoolean {
  return Type.Boolean({ description, [EXPECTED]: "true or false" });
}

export function Text(maxLength: number): TString {
  const most = maxLength.toLocaleString("en");
  return Type.String({ maxLength, [EXPECTED]: `text of at most ${most} characters` });
}

export function WholeNumber(minimum: number, description?: string): TInteger {
  const expected = `a whole number from ${minimum} to 2,147,483,647`;
  return Type.Integer({ minimum, maximum: 2 ** 31 - 1, description, [EXPECTED]: expected });
}

export function OneOf<const Word extends string>(
  words: readonly Word[],
  options: SchemaOptions = {},
): TUnsafe<NoInfer<Word>> {
  const literals: TLiteral[] = words.map((word) => Type.Literal(word));
  return Type.Unsafe<Word>(
    Type.Union(literals, { ...options, [EXPECTED]: `one of ${words.join(", ")}` }),
  );
}
