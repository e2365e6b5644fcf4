import { isDeepStrictEqual } from "node:util";
import type { RawJson } from "./raw-json.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Numbers stay text, since two that differ can round to the same double. */
function meaningOf({ bytes }: RawJson): unknown {
  const tag = (token: string): string => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`);
  return JSON.parse(bytes.toString().replace(STRING_OR_NUMBER, tag));
}

/** Whether two values differ at most in whitespace, escapes and the order of members. */
export function isSameJson(one: RawJson | null, other: RawJson | null): boolean {
  if (one === null || other === null) return one === other;
  return one.bytes.equals(other.bytes) || isDeepStrictEqual(meaningOf(one), meaningOf(other));
}
