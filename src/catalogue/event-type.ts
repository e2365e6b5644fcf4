import {
  type SchemaOptions,
  type Static,
  type TNull,
  type TSchema,
  type TUnion,
  type TUnsafe,
  Type,
} from "@sinclair/typebox";

export interface EventType {
  readonly name: string;
  readonly description: string;
  /** Of the event's data. A part with a `title` becomes a named type and a section of the manual. */
  readonly schema: TSchema;
  readonly example: unknown;
}

export function eventType<Schema extends TSchema>(
  name: string,
  description: string,
  schema: Schema,
  example: NoInfer<Static<Schema>>,
): EventType {
  return { name, description, schema, example };
}

export function orNull<Schema extends TSchema>(
  schema: Schema,
  description?: string,
): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()], description ? { description } : {});
}

export function oneOf<Word extends string>(
  words: readonly Word[],
  options: SchemaOptions = {},
): TUnsafe<Word> {
  return Type.Unsafe<Word>({ type: "string", enum: words, ...options });
}

export function anyObject(options: SchemaOptions = {}): TUnsafe<Record<string, unknown>> {
  return Type.Unsafe<Record<string, unknown>>({
    type: "object",
    additionalProperties: true,
    ...options,
  });
}
