import fc from "fast-check";
import { expect, test } from "vitest";
import { indented, jsonTokens, piecesOf } from "./json-text.js";
import { formatWaits, parseWaits } from "./waits.js";

const SEEDED = { seed: 1 };
const texts = fc.string({ unit: fc.constantFrom(...'"\\{}[]:, \na1😀') });

test("tokens and pieces of any text join to that text, with every character whole", () => {
  const property = fc.property(texts, (text) => {
    expect(jsonTokens(text).join("")).toBe(text);
    expect(piecesOf(text, 3).flatMap((piece) => [...piece])).toEqual([...text]);
  });
  fc.assert(property, SEEDED);
});

test("indenting lays JSON out as JSON.stringify does", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 5 }), (value) => {
    expect(indented(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
  });
  fc.assert(property, SEEDED);
});

test("indenting keeps numbers, escapes and key order", () => {
  expect(indented('{"b":1.10,"2":1e400,"s":"\\u00fc, {"}')).toBe(
    '{\n  "b": 1.10,\n  "2": 1e400,\n  "s": "\\u00fc, {"\n}',
  );
});

test("waits are read as people type them, and shown without rounding", () => {
  expect(parseWaits(" 0.5, 30s 5 min; 2H,1 day ")).toEqual([0.5, 30, 300, 7200, 86_400]);
  expect(formatWaits([0.5, 90, 300, 86_400])).toBe("0.5s, 90s, 5m, 1d");
  for (const wrong of ["5 ms", "-1", "soon", "1h30m"]) expect(parseWaits(wrong)).toBeUndefined();
});
