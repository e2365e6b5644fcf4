import type { Profile } from "../profiles/profile.js";

/** Bytes that the sender may have used, and how they differ from those at hand. */
export interface Guess {
  bytes: Buffer;
  how: string;
}

const COMMON_PREFIX = "whsec_";
const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;
const STRING_OR_SEPARATOR = /("[^"\\]*(?:\\.[^"\\]*)*")|[,:]/g;

/** The keys that people make of a secret, rightly or wrongly. */
export function keyGuesses(profile: Profile, secret: string): Guess[] {
  const prefix = profile.secret.prefix || COMMON_PREFIX;
  const whole = secret.trim();
  const bare = whole.startsWith(prefix) ? whole.slice(prefix.length) : whole;
  const guesses = [
    { bytes: Buffer.from(whole), how: "the whole secret as text" },
    { bytes: Buffer.from(bare), how: `the secret as text, without ${prefix}` },
    { bytes: Buffer.from(prefix + bare), how: `the secret as text, with ${prefix} before it` },
    { bytes: Buffer.from(`${whole}\n`), how: "the secret as text, with a line end after it" },
    {
      bytes: Buffer.from(bare, "base64"),
      how: `the secret decoded from Base64, without ${prefix}`,
    },
    {
      bytes: Buffer.from(whole, "base64"),
      how: `the secret decoded from Base64, ${prefix} included`,
    },
    { bytes: Buffer.from(bare, "hex"), how: `the secret decoded from hex, without ${prefix}` },
  ];
  // Text that decodes to nothing would match a signature that anybody could have made.
  return guesses.filter(({ bytes }) => bytes.length > 0);
}

/** The bodies that `body` may have been before an editor, a logger or a JSON library had it. */
export function* bodyGuesses(body: Buffer): Generator<Guess> {
  const seen = new Set([body.toString()]);
  for (const [text, how] of earlierTexts(body)) {
    if (!seen.has(text)) yield { bytes: Buffer.from(text), how };
    seen.add(text);
  }
}

function* earlierTexts(body: Buffer): Generator<[text: string, how: string]> {
  const text = body.toString();
  const trimmed = text.trim();
  yield [trimmed, "a line end, space or byte order mark was added around it"];
  yield [`${trimmed}\n`, "its last line end was removed or changed"];
  yield [trimmed.replaceAll("\r\n", "\n"), "its line ends were changed to CRLF"];
  yield [Buffer.from(trimmed, "latin1").toString(), "its UTF-8 was read as Latin-1"];
  yield [body.toString("latin1").trim(), "it was saved as Latin-1"];

  const value = parseOrUndefined(trimmed);
  if (value === undefined) return;
  if (typeof value === "string") yield [value, "it was wrapped in a JSON string"];
  const compact = trimmed.replace(STRING_OR_SPACE, "$1");
  const printed = JSON.stringify(value);
  const layouts = [
    compact,
    printed,
    compact.replace(STRING_OR_SEPARATOR, (match, quoted) => quoted ?? `${match} `),
    JSON.stringify(value, null, 2),
    JSON.stringify(value, null, 4),
  ];
  for (const layout of layouts) {
    yield [layout, "its JSON was parsed and printed again"];
    yield [escapeNonAscii(layout), "its JSON was parsed and printed again"];
  }
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function escapeNonAscii(json: string): string {
  return json.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
