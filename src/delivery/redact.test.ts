import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { HELD_BODY_BYTES } from "../egress/answer.js";
import { keptResponse } from "./redact.js";

const SECRET = "whsec_MfKQ9r8G+KYqrTwjUPD8/LPZIo2LaLaSw4A=";
const KEY = "Ab-_".repeat(11).slice(1);

const kept = (text: string, ...secrets: string[]) => keptResponse(Buffer.from(text), secrets);
const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
const hex = (character: string) => character.charCodeAt(0).toString(16).padStart(4, "0");

const ESCAPINGS: Record<string, (text: string) => string> = {
  nothing: (text) => text,
  JSON: inJson,
  "JSON with slashes": (text) => inJson(text).replaceAll("/", "\\/"),
  "JSON with every character": (text) => text.replace(/./g, (character) => `\\u${hex(character)}`),
  "JSON twice": (text) => inJson(inJson(text)),
  URL: encodeURIComponent,
  "lower-case URL": (text) =>
    encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  form: (text) => new URLSearchParams({ "": text }).toString().slice(1),
  HTML: (text) => text.replace(/[&<"+/=]/g, (character) => `&#x${hex(character)};`),
};

describe("echoes", () => {
  it.each(Object.entries(ESCAPINGS))("are redacted when escaped by %s", (_, escaped) => {
    for (const value of [SECRET, 'pa"ss\\wö rd/<&>+%41']) {
      expect(kept(`got ${escaped(value)}, twice: ${escaped(value)}`, value)).toBe(
        "got [redacted], twice: [redacted]",
      );
    }
  });

  it.each([
    [SECRET, SECRET.slice(6)],
    [SECRET, SECRET.slice(6, -1)],
    ["Bearer opaque-value", "opaque-value"],
    ["Basic dXNlcjpwYXNz", "dXNlcjpwYXNz"],
    ["s3cr", "s3cr"],
  ])("of %s are redacted as %s", (value, echo) => {
    expect(kept(`<${echo}>`, value)).toBe("<[redacted]>");
  });

  it("are redacted in the Latin-1 bytes that a header travels as", () => {
    expect(keptResponse(Buffer.from("<geheimnis-ü-1>", "latin1"), ["geheimnis-ü-1"])).toBe(
      "<[redacted]>",
    );
  });

  it("that overlap leave nothing of either", () => {
    expect(kept("<first-shared-second>", "shared-second", "first-shared")).toBe("<[redacted]>");
  });

  it("of short values do not ruin the answer", () => {
    expect(kept('{"line":1,"env":"prod","product":"en"}', "", "1", "en", "prod")).toBe(
      '{"line":1,"env":"[redacted]","product":"en"}',
    );
  });

  it("leave no part of a value that straddles the cut", () => {
    const value = fc.string({
      unit: fc.constantFrom(...'QZ"\\/+ü'),
      minLength: 8,
      maxLength: 4096,
      size: "max",
    });
    const escaping = fc.constantFrom(...Object.values(ESCAPINGS));
    fc.assert(
      fc.property(value, escaping, fc.integer({ min: 0, max: 4095 }), (secret, escaped, before) => {
        const body = Buffer.from(".".repeat(before) + escaped(secret).repeat(20));
        expect(keptResponse(body.subarray(0, HELD_BODY_BYTES), [secret])).toMatch(
          /^\.*[[\]redact]+$/,
        );
      }),
      { seed: 11, numRuns: 100 },
    );
  });
});

describe("shapes", () => {
  it.each([
    ['{"authorization":"Bearer abc.DEF-1_2~3+4/5=="}', '{"authorization":"Bearer [redacted]"}'],
    ["auth=bearer%20abc%2Fdef&x", "auth=bearer%20[redacted]&x"],
    ["BeArEr   tokenish", "BeArEr   [redacted]"],
    ["jwt eyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln!", "jwt [redacted]!"],
    [`wb_${KEY} wbs_${KEY} key=wbl_${KEY}`, "[redacted] [redacted] key=[redacted]"],
    [`old: ${SECRET}`, "old: [redacted]"],
  ])("are redacted in %s", (answer, expected) => {
    expect(kept(answer)).toBe(expected);
  });

  it.each(["Missing Bearer token.", 'Bearer realm="api"', "wb_short", "100% \\q &amp; %zz"])(
    "are not seen in %s",
    (answer) => {
      expect(kept(answer, SECRET)).toBe(answer);
    },
  );
});

describe("the text", () => {
  it("has no NUL, and marks what is not UTF-8", () => {
    expect(keptResponse(Buffer.from([0x61, 0, 0xff, 0x62]), [])).toBe("a\uFFFD\uFFFDb");
  });

  it("is cut to 4 KiB between characters", () => {
    expect(kept("a".repeat(5000))).toBe("a".repeat(4096));
    expect(kept(`a${"😀".repeat(2000)}`)).toBe(`a${"😀".repeat(1023)}`);
    expect(keptResponse(Buffer.alloc(4000, 0xff), [])).toBe("\uFFFD".repeat(1365));
  });
});
