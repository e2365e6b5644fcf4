import { expected, MAX_DEPTH, nestedTooDeeply } from "./refusals.js";

// Each `skip` function checks the token that starts at `at`, returns the offset just past it, and
// allocates nothing. A read past the end gives undefined, which matches no byte, and so is refused.

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const LETTER_F = 0x66;
const LETTER_N = 0x6e;
const LETTER_T = 0x74;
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
const SHORT_ESCAPE = byteSet((character) => '"\\/bfnrt'.includes(character));
const HEX_DIGIT = byteSet((character) => /[0-9a-fA-F]/.test(character));

function skipWhitespace(bytes: Uint8Array, at: number): number {
  while (at < bytes.length) {
    const byte = bytes[at] as number;
    if (byte > SPACE || WHITESPACE[byte] === 0) break;
    at++;
  }
  return at;
}

/** Flipping one bit swaps a quote with a space, so one comparison rules out quotes and controls. */
function isPlain(byte: number): boolean {
  return (byte ^ (QUOTE ^ SPACE)) > SPACE && byte !== BACKSLASH;
}

function skipString(bytes: Uint8Array, at: number): number {
  for (;;) {
    let byte: number;
    do byte = bytes[++at] as number;
    while (isPlain(byte));
    if (byte === QUOTE) return at + 1;
    if (byte !== BACKSLASH) throw unclosedString(bytes, at);
    at = skipEscape(bytes, at + 1) - 1;
  }
}

function unclosedString(bytes: Uint8Array, at: number): Error {
  const otherwise = at < bytes.length ? ", or an escape in place of a control character" : "";
  return expected(`a closing quote${otherwise}`, bytes, at);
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

function skipNumber(bytes: Uint8Array, at: number, first: number): number {
  const start = first === MINUS ? at + 1 : at;
  at = bytes[start] === ZERO ? start + 1 : skipDigits(bytes, start);
  let next = bytes[at];
  if (next === POINT) {
    at = skipDigits(bytes, at + 1);
    next = bytes[at];
  }
  return next === LETTER_E || next === CAPITAL_E ? skipExponent(bytes, at + 1) : at;
}

function skipExponent(bytes: Uint8Array, at: number): number {
  return skipDigits(bytes, bytes[at] === PLUS || bytes[at] === MINUS ? at + 1 : at);
}

function skipWord(bytes: Uint8Array, at: number, first: number): number {
  const word = first === LETTER_T ? "true" : first === LETTER_F ? "false" : "null";
  for (let index = 0; index < word.length; index++) {
    if (bytes[at + index] !== word.charCodeAt(index)) throw expected("a value", bytes, at);
  }
  return at + word.length;
}

function skipOpening(bytes: Uint8Array, at: number, level: number): number {
  if (level > MAX_DEPTH) throw nestedTooDeeply(bytes, at);
  return skipWhitespace(bytes, at + 1);
}

function skipName(bytes: Uint8Array, at: number): number {
  if (bytes[at] !== QUOTE) throw expected("a member name in double quotes", bytes, at);
  return skipString(bytes, at);
}

function skipColon(bytes: Uint8Array, at: number): number {
  at = skipWhitespace(bytes, at);
  if (bytes[at] !== COLON) throw expected('":"', bytes, at);
  return skipWhitespace(bytes, at + 1);
}

function expectedComma(bytes: Uint8Array, at: number, closing: number): Error {
  return expected(`"," or "${String.fromCharCode(closing)}"`, bytes, at);
}

function skipComma(bytes: Uint8Array, at: number, closing: number): number {
  if (bytes[at] !== COMMA) throw expectedComma(bytes, at, closing);
  return skipWhitespace(bytes, at + 1);
}

/** For each level that is open, the byte that closes the level around it. */
const outerClosings = new Uint8Array(MAX_DEPTH + 1);

/**
 * `startLevel` is the one that an object or array here would have. Every byte of a payload passes
 * through here, so it is one loop, and punctuation with no space around it takes a short way.
 */
function skipValue(bytes: Uint8Array, at: number, startLevel: number): number {
  let level = startLevel;
  let closing = 0;
  for (;;) {
    let byte = bytes[at] as number;
    if (closing === CLOSE_OBJECT) {
      at = byte === QUOTE ? skipString(bytes, at) : skipName(bytes, skipWhitespace(bytes, at));
      at = bytes[at] === COLON ? at + 1 : skipColon(bytes, at);
      byte = bytes[at] as number;
    }
    if (byte <= SPACE) {
      at = skipWhitespace(bytes, at);
      byte = bytes[at] as number;
    }
    if (byte === QUOTE) at = skipString(bytes, at);
    else if (isDigit(byte) || byte === MINUS) at = skipNumber(bytes, at, byte);
    else if (byte !== OPEN_OBJECT && byte !== OPEN_ARRAY) at = skipWord(bytes, at, byte);
    else {
      at = skipOpening(bytes, at, level);
      outerClosings[level++] = closing;
      closing = byte === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      if (bytes[at] !== closing) continue;
    }
    for (; level > startLevel && bytes[at] !== COMMA; at++) {
      at = skipWhitespace(bytes, at);
      if (bytes[at] === COMMA) break;
      if (bytes[at] !== closing) throw expectedComma(bytes, at, closing);
      closing = outerClosings[--level] as number;
    }
    if (level === startLevel) return at;
    at++;
  }
}

/** One object, since V8 looks an exported name up at each use, even within its own module. */
export const scanner = {
  QUOTE,
  OPEN_ARRAY,
  CLOSE_ARRAY,
  OPEN_OBJECT,
  CLOSE_OBJECT,
  LETTER_F,
  LETTER_N,
  LETTER_T,
  skipWhitespace,
  skipOpening,
  skipName,
  skipColon,
  skipComma,
  skipValue,
} as const;
