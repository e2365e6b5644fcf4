import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "../base/refusal.js";
import { parseJson, type RawShape } from "./parse.js";
import { RawJson } from "./raw-json.js";

const DATA: RawShape = { data: "raw" };
const parse = (text: string, shape?: RawShape) => parseJson(Buffer.from(text), shape);
const raw = (text: string) => new RawJson(Buffer.from(text));

function refusalOf(text: string | Buffer, shape?: RawShape) {
  try {
    parseJson(Buffer.from(text), shape);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
  return undefined;
}

describe("raw members", () => {
  test.each([
    '{"b":1,"2":1.10,"n":1152921506151679042,"x":1e400}',
    '{"s":"\\u0000 \\ud83d 🧾 請求書"}',
    '{\r\n  "a": 1,\r\n  "a": 2\r\n}',
  ])("keeps %s as written", (data) => {
    expect(parse(`\ufeff {"data" : ${data} }\r\n`, DATA)).toStrictEqual({ data: raw(data) });
  });

  test("follows the shape through arrays and escaped names, and no further", () => {
    const text = '{"events":[{"d\\u0061ta":{ },"other":{"data":{}}}],"constructor":{"name":{}}}';
    expect(parse(text, { events: [DATA] })).toEqual({
      events: [{ data: raw("{ }"), other: { data: {} } }],
      constructor: { name: {} },
    });
  });

  test.each(["null", "[{}]", '"x"', "1"])("parses %s, which is no object", (data) => {
    expect(parse(`{"data":${data}}`, DATA)).toStrictEqual({ data: JSON.parse(data) });
  });
});

test("__proto__ is an ordinary member", () => {
  const parsed = parse('{"__proto__":{"admin":true}}');
  expect(Object.getPrototypeOf(parsed)).toBe(Object.prototype);
  expect(JSON.stringify(parsed)).toBe('{"__proto__":{"admin":true}}');
});

describe("refusals", () => {
  test.each([
    ["", "a value at line 1, column 1, where the body ends"],
    ['{\n "é🧾": whsec_1}', "a value at line 2, column 8"],
    ['\ufeff{"a":1,}', "a member name in double quotes at line 1, column 8"],
    ['{"data":{"a":01}}', '"," or "}" at line 1, column 15'],
    ['["\\u12', "a hex digit at line 1, column 7, where the body ends"],
    ["{} {}", "the end of the body at line 1, column 4"],
  ])("says what %j lacks, and where", (text, lack) => {
    expect(refusalOf(text, DATA)).toMatchObject({
      status: 400,
      code: "invalid_json",
      message: `The body is not valid JSON: expected ${lack}.`,
    });
  });

  test("a body that is not UTF-8", () => {
    const refusal = refusalOf(Buffer.from('{"a":"é"}', "latin1"));
    expect(refusal).toMatchObject({ status: 400, code: "invalid_encoding" });
  });

  test("a member that appears twice, however it is spelled", () => {
    const refusal = refusalOf('{"data":{},"d\\u0061ta":{}}', DATA);
    expect(refusal).toMatchObject({ status: 400, code: "duplicate_member" });
    expect(refusal?.message).toContain('"data"');
  });

  test("more than 128 levels, counted from a raw member's own root", () => {
    const nested = (levels: number) => `{"a":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}`;
    const tooDeep = { status: 422, code: "nesting_too_deep" };
    expect(refusalOf(nested(128))).toBeUndefined();
    expect(refusalOf(nested(129))).toMatchObject(tooDeep);
    expect(refusalOf(`{"data":${nested(128)}}`, DATA)).toBeUndefined();
    expect(refusalOf(`{"data":${nested(129)}}`, DATA)).toMatchObject(tooDeep);
    expect(refusalOf("[".repeat(1_000_000))).toMatchObject(tooDeep);
  });
});

describe("against JSON.parse", () => {
  const space = fc.constantFrom("", "", " ", "\t", "\r\n  ");
  const padded = (text: fc.Arbitrary<string>) =>
    fc.tuple(space, text, space).map((parts) => parts.join(""));
  const number = fc.stringMatching(/^-?(0|[1-9]\d{0,20})(\.\d{1,5})?([eE][+-]?\d{1,3})?$/);
  const escaped = fc.stringMatching(/^\\(["\\/bfnrt]|u[0-9a-fA-F]{4}|ud83d|u0000)$/);
  const string = fc
    .array(fc.oneof(escaped, fc.constantFrom(..."a{]:, é請🧾\u007f\ufeff")), { maxLength: 6 })
    .map((characters) => `"${characters.join("")}"`);
  const { value, object } = fc.letrec<{ value: string; array: string; object: string }>((tie) => ({
    value: padded(
      fc.oneof(
        { maxDepth: 3 },
        number,
        string,
        fc.constantFrom("true", "false", "null", "[ ]", "{\n}"),
        tie("array"),
        tie("object"),
      ),
    ),
    array: fc.array(tie("value"), { maxLength: 4 }).map((items) => `[${items.join(",")}]`),
    object: fc
      .uniqueArray(fc.tuple(padded(string), tie("value")), {
        maxLength: 4,
        selector: ([name]) => JSON.parse(name),
      })
      .map((members) => `{${members.map((member) => member.join(":")).join(",")}}`),
  }));

  test("valid texts give the same value, or their own bytes", () => {
    fc.assert(
      fc.property(value, object, (other, data) => {
        expect(parse(other)).toStrictEqual(JSON.parse(other));
        expect(parse(`{"other":${other},"data":${data}}`, DATA)).toStrictEqual({
          other: JSON.parse(other),
          data: raw(data),
        });
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test("mutated texts get the same verdict", () => {
    const insertion = fc.constantFrom("", ...'{}[]",:\\u019-+.eEtn/ \n\0\f\u00a0');
    const verdicts = new Set<string | undefined>();
    fc.assert(
      fc.property(object, fc.nat(), fc.nat(2), insertion, (valid, place, cut, inserted) => {
        const characters = [...valid];
        characters.splice(place % (characters.length + 1), cut, inserted);
        const text = characters.join("");
        let verdict: string | undefined;
        try {
          JSON.parse(text);
        } catch {
          verdict = "invalid_json";
        }
        verdicts.add(verdict);
        if (text.startsWith("\ufeff")) return;
        expect(refusalOf(text, "raw")?.code).toBe(verdict);
        expect([verdict, "duplicate_member"]).toContain(refusalOf(text)?.code);
      }),
      { seed: 3, numRuns: 3000 },
    );
    expect(verdicts.size).toBe(2);
  });
});
