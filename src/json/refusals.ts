import { Refusal } from "../base/refusal.js";

export const MAX_DEPTH = 128;

const LINE_FEED = 0x0a;
const LONGEST_NAME_SHOWN = 100;

/** Where the text begins: after its byte order mark, if it has one. */
export function startOfText(bytes: Uint8Array): number {
  return bytes.length >= 3 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

/** Columns count characters, as an editor does. */
function place(bytes: Uint8Array, at: number): string {
  let line = 1;
  let column = 1;
  for (let index = startOfText(bytes); index < at; index++) {
    const byte = bytes[index] as number;
    if (byte === LINE_FEED) {
      line++;
      column = 1;
    } else if ((byte & 0xc0) !== 0x80) column++;
  }
  return `line ${line}, column ${column}`;
}

export function expected(what: string, bytes: Uint8Array, at: number): Refusal {
  const ending = at >= bytes.length ? ", where the body ends" : "";
  return new Refusal(
    400,
    "invalid_json",
    `The body is not valid JSON: expected ${what} at ${place(bytes, at)}${ending}.`,
  );
}

export function notUtf8(): Refusal {
  return new Refusal(400, "invalid_encoding", "The body is not UTF-8. Encode the JSON as UTF-8.");
}

export function duplicateMember(name: string, bytes: Uint8Array, at: number): Refusal {
  const shown = name.length > LONGEST_NAME_SHOWN ? `${name.slice(0, LONGEST_NAME_SHOWN)}…` : name;
  return new Refusal(
    400,
    "duplicate_member",
    `The member ${JSON.stringify(shown)} appears twice in one object, the second time at ${place(bytes, at)}. Send it once.`,
  );
}

export function nestedTooDeeply(bytes: Uint8Array, at: number): Refusal {
  return new Refusal(
    422,
    "nesting_too_deep",
    `The JSON is nested more than ${MAX_DEPTH} levels deep at ${place(bytes, at)}. Flatten it, or send that part as a string.`,
  );
}
