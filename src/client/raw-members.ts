import type { RawShape } from "../json/parse.js";
import { scanner } from "../json/scan.js";
import { WaybillError } from "./error.js";

const {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  OPEN_ARRAY,
  OPEN_OBJECT,
  skipColon,
  skipComma,
  skipName,
  skipValue,
  skipWhitespace,
} = scanner;

type Members = Record<string, unknown>;
type MemberShapes = Readonly<Record<string, RawShape>>;

const decoder = new TextDecoder();

function shapeOf(shape: RawShape, name: string): RawShape | undefined {
  return Object.hasOwn(shape as object, name) ? (shape as MemberShapes)[name] : undefined;
}

/** `JSON.stringify`, but a string where `shape` says "raw" is JSON text, and goes in as written. */
export function printBody(value: unknown, shape?: RawShape, path = ""): string | undefined {
  if (shape === "raw" && typeof value === "string") return checkedText(value, path);
  if (typeof shape !== "object" || typeof value !== "object" || value === null) {
    return JSON.stringify(value);
  }
  if (Array.isArray(value)) {
    const itemShape = shapeOf(shape, "0");
    const items = value.map((item, index) => printBody(item, itemShape, `${path}[${index}]`));
    return `[${items.map((item) => item ?? "null").join(",")}]`;
  }
  const members = Object.entries(value).flatMap(([name, member]) => {
    const text = printBody(member, shapeOf(shape, name), path ? `${path}.${name}` : name);
    return text === undefined ? [] : `${JSON.stringify(name)}:${text}`;
  });
  return `{${members.join(",")}}`;
}

/** Text that is not exactly one value could add members to the body around it. */
function checkedText(given: string, path: string): string {
  const text = given.trim();
  try {
    JSON.parse(text);
    return text;
  } catch (cause) {
    const message = `${path} is a string, so it must be JSON text. ${(cause as Error).message}`;
    throw new WaybillError("invalid_json", message, { cause });
  }
}

/** `JSON.parse`, and beside each member that `shape` calls "raw", its text as `raw_MEMBER`. */
export function parseAnswer(bytes: Uint8Array, shape?: RawShape): unknown {
  const value: unknown = JSON.parse(decoder.decode(bytes));
  if (shape) addRawMembers(value as Members, shape, bytes, skipWhitespace(bytes, 0));
  return value;
}

/** Gives the offset just past the value that starts at `start`. */
function addRawMembers(value: Members, shape: RawShape, bytes: Uint8Array, start: number): number {
  const isArray = bytes[start] === OPEN_ARRAY;
  if (!isArray && bytes[start] !== OPEN_OBJECT) return skipValue(bytes, start, 1);
  const closing = isArray ? CLOSE_ARRAY : CLOSE_OBJECT;
  let at = skipWhitespace(bytes, start + 1);
  for (let index = 0; bytes[at] !== closing; index++) {
    if (index > 0) at = skipComma(bytes, at, closing);
    let name = `${index}`;
    if (!isArray) {
      const nameEnd = skipName(bytes, at);
      name = JSON.parse(decoder.decode(bytes.subarray(at, nameEnd)));
      at = skipColon(bytes, nameEnd);
    }
    const inner = shapeOf(shape, isArray ? "0" : name);
    const end =
      typeof inner === "object"
        ? addRawMembers(value[name] as Members, inner, bytes, at)
        : skipValue(bytes, at, 1);
    if (inner === "raw") value[`raw_${name}`] = decoder.decode(bytes.subarray(at, end));
    at = skipWhitespace(bytes, end);
  }
  return at + 1;
}
