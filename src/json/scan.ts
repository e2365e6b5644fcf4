import { expected, MAX_DEPTH, nestedTooDeeply } from "./refusals.js";

// Each `skip` function checks the token that starts at `at`, returns the offset just past it, and
// allocates nothing. A read past the end gives undefined, which matches no byte, and so is refused.

export const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const LETTER_F = 0x66;
export const LETTER_N = 0x6e;
export const LETTER_T = 0x74;
const SPACE = 0x20;
const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const CAPITAL_E = 0x45;
const LETTER_E = 0x65;
const LETTER_U = 0x75;

function byteSet(holds: (character: string) => boolean): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => Number(holds(String.fromCharCode(byte))));
}

const WHITESPACE = byteSet((character) => " \t\r\n".includes(character));
const UNESCAPED = byteSet((character) => character >= " " && !'"\\'.includes(character));
const SHORT_ESCAPE = byteSet((character) => '"\\/bfnrt'.includes(character));
const HEX_DIGIT = byteSet((character) => /[0-9a-fA-F]/.test(character));

export function skipWhitespace(bytes: Uint8Array, at: number): number {
  while (at < bytes.length) {
    const byte = bytes[at] as number;
    if (byte > SPACE || WHITESPACE[byte] === 0) break;
    at++;
  }
  return at;
}

function skipString(bytes: Uint8Array, at: number): number {
  const length = bytes.length;
  at++;
  while (at < length) {
    const byte = bytes[at] as number;
    if (UNESCAPED[byte] === 1) at++;
    else if (byte === QUOTE) return at + 1;
    else if (byte === BACKSLASH) at = skipEscape(bytes, at + 1);
    else throw expected("a closing quote, or an escape in place of a control character", bytes, at);
  }
  throw expected("a closing quote", bytes, at);
}

function skipEscape(bytes: Uint8Array, at: number): number {
  if (SHORT_ESCAPE[bytes[at] as number] === 1) return at + 1;
  if (bytes[at] !== LETTER_U) throw expected('one of "\\/bfnrtu after a backslash', bytes, at);
  for (let digit = at + 1; digit <= at + 4; digit++) {
    if (HEX_DIGIT[bytes[digit] as number] !== 1) throw expected("a hex digit", bytes, digit);
  }
  return at + 5;
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= NINE;
}

function skipDigits(bytes: Uint8Array, at: number): number {
  if (!isDigit(bytes[at] as number)) throw expected("a digit", bytes, at);
  do at++;
  while (isDigit(bytes[at] as number));
  return at;
}

function skipNumber(bytes: Uint8Array, at: number): number {
  if (bytes[at] === MINUS) at++;
  at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
  if (bytes[at] === POINT) at = skipDigits(bytes, at + 1);
  if (bytes[at] !== LETTER_E && bytes[at] !== CAPITAL_E) return at;
  at++;
  return skipDigits(bytes, bytes[at] === PLUS || bytes[at] === MINUS ? at + 1 : at);
}

function skipWord(bytes: Uint8Array, at: number, word: string): number {
  for (let index = 1; index < word.length; index++) {
    if (bytes[at + index] !== word.charCodeAt(index)) throw expected("a value", bytes, at);
  }
  return at + word.length;
}

/** `level` is the one that an object or array here would have. */
export function skipValue(bytes: Uint8Array, at: number, level: number): number {
  const byte = bytes[at] as number;
  if (byte === QUOTE) return skipString(bytes, at);
  if (byte === MINUS || isDigit(byte)) return skipNumber(bytes, at);
  if (byte === OPEN_OBJECT) return skipObject(bytes, at, level);
  if (byte === OPEN_ARRAY) return skipArray(bytes, at, level);
  if (byte === LETTER_T) return skipWord(bytes, at, "true");
  if (byte === LETTER_F) return skipWord(bytes, at, "false");
  if (byte === LETTER_N) return skipWord(bytes, at, "null");
  throw expected("a value", bytes, at);
}

export function skipOpening(bytes: Uint8Array, at: number, level: number): number {
  if (level > MAX_DEPTH) throw nestedTooDeeply(bytes, at);
  return skipWhitespace(bytes, at + 1);
}

export function skipName(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== QUOTE) throw expected("a member name in double quotes", bytes, at);
  return skipString(bytes, at);
}

export function skipColon(bytes: Uint8Array, at: number): number {
  at = skipWhitespace(bytes, at);
  if (bytes[at] !== COLON) throw expected('":"', bytes, at);
  return skipWhitespace(bytes, at + 1);
}

export function skipComma(bytes: Uint8Array, at: number, closing: number): number {
  if (bytes[at] !== COMMA) throw expected(`"," or "${String.fromCharCode(closing)}"`, bytes, at);
  return skipWhitespace(bytes, at + 1);
}

function skipObject(bytes: Uint8Array, at: number, level: number): number {
  at = skipOpening(bytes, at, level);
  if (bytes[at] === CLOSE_OBJECT) return at + 1;
  for (;;) {
    at = skipColon(bytes, skipName(bytes, at));
    at = skipWhitespace(bytes, skipValue(bytes, at, level + 1));
    if (bytes[at] === CLOSE_OBJECT) return at + 1;
    at = skipComma(bytes, at, CLOSE_OBJECT);
  }
}

function skipArray(bytes: Uint8Array, at: number, level: number): number {
  at = skipOpening(bytes, at, level);
  if (bytes[at] === CLOSE_ARRAY) return at + 1;
  for (;;) {
    at = skipWhitespace(bytes, skipValue(bytes, at, level + 1));
    if (bytes[at] === CLOSE_ARRAY) return at + 1;
    at = skipComma(bytes, at, CLOSE_ARRAY);
  }
}
