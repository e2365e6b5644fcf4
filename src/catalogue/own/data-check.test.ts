import { expect, test } from "vitest";
import { BUILT_IN_EVENT_TYPES } from "../built-in.js";
import { dataCheckFor } from "./data-check.js";

const bytes = (value: unknown) => Buffer.from(JSON.stringify(value));
const faultIn = (schema: object, data: object) => dataCheckFor(bytes(schema))(bytes(data), "data");
const withA = (a: unknown) => ({ properties: { a } });

test.each<[object, string, string]>([
  [withA({ type: "strng" }), "schema.properties.a.type", "must be one of"],
  [withA({ required: true }), "schema.properties.a.required", "must be array"],
  [withA("string"), "schema.properties.a", "must be object"],
  [{ anyOf: [{}, { requird: ["a"] }] }, "schema.anyOf[1].requird", "no keyword"],
  [{ total: { type: "number" } }, "schema.total", '"properties"'],
  [{ $async: true }, "schema.$async", "no keyword"],
  [withA({ format: "money" }), "schema.properties.a.format", "date-time"],
  [withA({ pattern: "(" }), "schema.properties.a.pattern", "regular expression"],
  [
    { $defs: { b: { $ref: "https://example.com/b.json" } } },
    "schema.$defs.b.$ref",
    "nothing is fetched",
  ],
  [withA({ $ref: "#/$defs/b" }), "schema.properties.a.$ref", "lacks"],
  [
    { $id: "https://example.com/s", ...withA({ $ref: "#/$defs/b" }) },
    "schema.properties.a.$ref",
    "lacks",
  ],
  [{ $schema: "http://json-schema.org/draft-04/schema#" }, "schema.$schema", "draft-07"],
  [withA({ items: [{}] }), "schema.properties.a.items", "$schema"],
])("the schema %j is refused", (schema, field, remedy) => {
  const refusal = { code: "invalid_schema", field, message: expect.stringContaining(remedy) };
  expect(() => dataCheckFor(bytes(schema))).toThrow(expect.objectContaining(refusal));
});

test.each<[object, object, string, string]>([
  [{ required: ["constructor"] }, {}, "data.constructor", "is required"],
  [{ additionalProperties: false }, { "a\u0000": 1 }, "data.a\ufffd", "is not allowed"],
  [
    withA({ items: withA({ enum: ["x", 1] }) }),
    { a: [{}, { a: 2 }] },
    "data.a[1].a",
    'must be one of "x",1',
  ],
  [withA({ anyOf: [{ type: "null" }, { required: ["b"] }] }), { a: {} }, "data.a.b", "is required"],
  [withA({ format: "date" }), { a: "2027-02-30" }, "data.a", 'must match format "date"'],
  [withA({ multipleOf: 0.01 }), { a: 19.991 }, "data.a", "must be multiple of 0.01"],
  [
    { $schema: "http://json-schema.org/draft-07/schema#", ...withA({ items: [false] }) },
    { a: [1] },
    "data.a[0]",
    "is not allowed",
  ],
  [{ required: ["b"], ...withA({ $ref: "#" }) }, { b: 1, a: {} }, "data.a.b", "is required"],
])("%j finds the fault in %j", (schema, data, field, problem) => {
  expect(faultIn(schema, data)).toEqual({ field, problem });
});

test("it takes notes, members that are named like keywords, and amounts in cents", () => {
  const properties = { $ref: { const: { $ref: "b" } }, a: { multipleOf: 0.01, example: 1 } };
  const notes = {
    title: "A",
    description: "B",
    $comment: "C",
    deprecated: true,
    "x-owner": "D",
    examples: [],
  };
  expect(faultIn({ ...notes, properties }, { a: 19.99 })).toBeUndefined();
});

test.each([...BUILT_IN_EVENT_TYPES.values()])(
  "the schema of $name can be copied",
  ({ schema, example }) => {
    expect(faultIn(schema, example as object)).toBeUndefined();
  },
);

test("a check that would never end is stopped", () => {
  const stopped = expect.objectContaining({ code: "schema_too_slow" });
  expect(() => faultIn({ $ref: "#" }, {})).toThrow(stopped);
  expect(() => faultIn(withA({ pattern: "^(a+)+$" }), { a: `${"a".repeat(80)}!` })).toThrow(
    stopped,
  );
});
