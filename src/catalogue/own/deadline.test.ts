import { expect, test } from "vitest";
import { deadlineFromBytes } from "./deadline.js";

test.each<[object, boolean]>([
  [{ format: "date-time", uniqueItems: true }, false],
  [{ pattern: "^inv_[a-z0-9(*]+\\([A-Z]{3}$" }, false],
  [{ items: { $ref: "#/$defs/line" }, $defs: { line: {} } }, false],
  [{ pattern: "^(a|a)*$" }, true],
  [{ items: { patternProperties: { "a*a*b": {} } } }, true],
  [{ items: { $ref: "#" } }, true],
  [{ $defs: { line: { items: { $ref: "#/$defs/line" } } } }, true],
])("whether even small data needs a deadline under %j is %s", (schema, expected) => {
  expect(deadlineFromBytes(schema) === 0).toBe(expected);
});
