import fc from "fast-check";
import { expect, test } from "vitest";
import { printJson, RawJson } from "./raw-json.js";

test("prints what JSON.stringify prints", () => {
  const anything = fc.anything({ withDate: true, withUnicodeString: true, withSparseArray: true });
  fc.assert(
    fc.property(anything, (value) => {
      expect(printJson({ value }).toString()).toBe(JSON.stringify({ value }));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("splices raw JSON in as written", () => {
  const text = '{ "b":1, "2":1.10, "x":1e400, "s":"\\u0041請" }';
  const raw = new RawJson(Buffer.from(text));
  expect(printJson(raw).toString()).toBe(text);
  expect(printJson({ é: [raw, raw], gone: undefined, z: "\ud83d" }).toString()).toBe(
    `{"é":[${text},${text}],"z":"\\ud83d"}`,
  );
});
