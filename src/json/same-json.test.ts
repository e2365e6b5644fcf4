import { expect, test } from "vitest";
import { RawJson } from "./raw-json.js";
import { isSameJson } from "./same-json.js";

const same = (one: string, other: string) =>
  isSameJson(new RawJson(Buffer.from(one)), new RawJson(Buffer.from(other)));

test.each([
  ['{"a":1,"b":["ü"]}', '{ "b": ["\\u00fc"],\n "a": 1 }', true],
  ['{"n":1152921506151679042}', '{"n":1152921506151679043}', false],
  ['{"n":1}', '{"n":"1"}', false],
  ['{"n":1}', '{"n":"n1"}', false],
  ['{"s":"a b"}', '{"s":"ab"}', false],
  ['{"l":[1,2]}', '{"l":[2,1]}', false],
])("%s and %s: %s", (one, other, verdict) => {
  expect(same(one, other)).toBe(verdict);
});

test("compares 4 MiB of escapes", () => {
  const text = `"${"\\n".repeat(2 ** 21)}"`;
  expect(same(`{"s":${text}}`, `{"s": ${text}}`)).toBe(true);
});
