import { isUtf8 } from "node:buffer";
import { RawJson } from "./raw-json.js";
import { duplicateMember, expected, notUtf8, startOfText } from "./refusals.js";
import { scanner } from "./scan.js";

const {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  LETTER_F,
  LETTER_N,
  LETTER_T,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  skipColon,
  skipComma,
  skipName,
  skipOpening,
  skipValue,
  skipWhitespace,
} = scanner;

/** Where in a text the objects lie that are kept as written: `{ events: [{ data: "raw" }] }`. */
export type RawShape = "raw" | { readonly [member: string]: RawShape } | readonly [RawShape];

/**
 * Parses strictly, in one pass. An object where `shape` says "raw" is checked but not built, and
 * comes back as a `RawJson` that shares memory with `bytes`. Throws a `Refusal`.
 */
export function parseJson(bytes: Buffer, shape?: RawShape): unknown {
  if (!isUtf8(bytes)) throw notUtf8();
  return new Parser(bytes).text(shape);
}

function memberShape(shape: RawShape | undefined, name: string): RawShape | undefined {
  if (typeof shape !== "object" || Array.isArray(shape)) return undefined;
  return Object.hasOwn(shape, name) ? (shape as Record<string, RawShape>)[name] : undefined;
}

function setMember(object: Record<string, unknown>, name: string, value: unknown): void {
  if (name !== "__proto__") object[name] = value;
  else {
    const ordinary = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(object, name, ordinary);
  }
}

class Parser {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  text(shape: RawShape | undefined): unknown {
    const { bytes } = this;
    this.at = skipWhitespace(bytes, startOfText(bytes));
    const value = this.value(shape, 1);
    const end = skipWhitespace(bytes, this.at);
    if (end < bytes.length) throw expected("the end of the body", bytes, end);
    return value;
  }

  private value(shape: RawShape | undefined, level: number): unknown {
    const { bytes, at: start } = this;
    const first = bytes[start];
    if (first === OPEN_OBJECT && shape !== "raw") return this.object(shape, level);
    if (first === OPEN_ARRAY) return this.array(Array.isArray(shape) ? shape[0] : undefined, level);
    this.at = skipValue(bytes, start, 1);
    if (first === OPEN_OBJECT) return new RawJson(bytes.subarray(start, this.at));
    if (first === QUOTE) return this.string(start, this.at);
    if (first === LETTER_T) return true;
    if (first === LETTER_F) return false;
    if (first === LETTER_N) return null;
    return Number(bytes.toString("latin1", start, this.at));
  }

  private string(start: number, end: number): string {
    const text = this.bytes.toString(undefined, start + 1, end - 1);
    return text.includes("\\") ? JSON.parse(`"${text}"`) : text;
  }

  private object(shape: RawShape | undefined, level: number): Record<string, unknown> {
    const { bytes } = this;
    const object: Record<string, unknown> = {};
    let at = skipOpening(bytes, this.at, level);
    for (let first = true; bytes[at] !== CLOSE_OBJECT; first = false) {
      if (!first) at = skipComma(bytes, at, CLOSE_OBJECT);
      const nameEnd = skipName(bytes, at);
      const name = this.string(at, nameEnd);
      if (Object.hasOwn(object, name)) throw duplicateMember(name, bytes, at);
      this.at = skipColon(bytes, nameEnd);
      setMember(object, name, this.value(memberShape(shape, name), level + 1));
      at = skipWhitespace(bytes, this.at);
    }
    this.at = at + 1;
    return object;
  }

  private array(itemShape: RawShape | undefined, level: number): unknown[] {
    const { bytes } = this;
    const items: unknown[] = [];
    let at = skipOpening(bytes, this.at, level);
    while (bytes[at] !== CLOSE_ARRAY) {
      this.at = items.length === 0 ? at : skipComma(bytes, at, CLOSE_ARRAY);
      items.push(this.value(itemShape, level + 1));
      at = skipWhitespace(bytes, this.at);
    }
    this.at = at + 1;
    return items;
  }
}
