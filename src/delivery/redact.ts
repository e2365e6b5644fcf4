import { StringDecoder } from "node:string_decoder";
import { occurrences } from "./occurrences.js";
import { readingsOf } from "./unescape.js";

const KEPT_BYTES = 4096;
const REDACTED = "[redacted]";
/** Blanking every "1" or "en" would ruin the answer, and the gaps would give the value away. */
const MIN_SECRET_LENGTH = 4;
/** A shorter value is an echo only where it stands alone, not inside a longer word or number. */
const MIN_EMBEDDED_LENGTH = 8;
/** Enough of a token to recognise its shape. */
const SHAPE_LENGTH = 128;
/** The most characters that one character takes when escaped, as in `%E7%A5%A8`. */
const LONGEST_ESCAPE = 9;

const TOKEN_SHAPES = new RegExp(
  [
    // The words that follow "Bearer" in an ordinary error message are left readable.
    String.raw`(?<=bearer[ \t+]{1,8})(?!(?:tokens?|auth|authentication|authorization|scheme)\.?(?![\w.~+/=-])|(?:realm|error)=)[\w.~/-][\w.~+/=-]*`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]+(?:\.[\w-]*)?`,
    String.raw`wb[sl]?_[\w-]{43,}`,
    String.raw`whsec_[\w+/=-]{16,}`,
  ].join("|"),
  "gi",
);
const TOKEN_HINT = /bearer|eyJ|wb[sl]?_|whsec_/i;

type Span = [start: number, end: number];

/** What history keeps of an answer: its first 4 KiB as text, without secrets and without NUL. */
export function keptResponse(body: Buffer, secrets: readonly string[]): string {
  const text = body.toString();
  // The cut is a place in the answer as it came. If redaction drew later text in, that could end
  // with the first half of a secret, which nothing would recognise.
  const cut = body.length > KEPT_BYTES ? wholeCharacters(body).length : text.length;
  let kept = "";
  let position = 0;
  for (const [start, end] of secretSpans(text, cut, secrets)) {
    if (start >= cut) break;
    if (start >= position) kept += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  kept = (kept + text.slice(position, cut)).replaceAll("\0", "\uFFFD");
  return Buffer.byteLength(kept) > KEPT_BYTES ? wholeCharacters(Buffer.from(kept)) : kept;
}

function wholeCharacters(bytes: Buffer): string {
  return new StringDecoder().write(bytes.subarray(0, KEPT_BYTES));
}

/** The spans that start before `cut`, and perhaps some later ones, in order of their starts. */
function secretSpans(answer: string, cut: number, secrets: readonly string[]): Span[] {
  if (answer.length < MIN_SECRET_LENGTH) return [];
  const needles = secrets.flatMap(echoesOf);
  const longest = Math.max(SHAPE_LENGTH, ...needles.map((needle) => needle.length));
  return readingsOf(answer.slice(0, cut + longest * LONGEST_ESCAPE))
    .flatMap(({ text, sourceIndex }) =>
      [...needles.flatMap((needle) => echoSpans(text, cut, needle)), ...tokenSpans(text)].map(
        ([start, end]): Span => [sourceIndex(start), sourceIndex(end)],
      ),
    )
    .sort((a, b) => a[0] - b[0]);
}

/** `cut` bounds the search in any reading, since undoing escapes only moves text nearer the start. */
function echoSpans(text: string, cut: number, needle: string): Span[] {
  const spans: Span[] = [];
  for (const start of occurrences(text.slice(0, cut + needle.length), needle)) {
    const end = start + needle.length;
    if (needle.length < MIN_EMBEDDED_LENGTH && !standsAlone(text, start, end)) continue;
    const last = spans.at(-1);
    if (last && start < last[1]) last[1] = end;
    else spans.push([start, end]);
  }
  return spans;
}

function tokenSpans(text: string): Span[] {
  if (!TOKEN_HINT.test(text)) return [];
  return [...text.matchAll(TOKEN_SHAPES)].map(({ index, 0: token }) => [
    index,
    index + token.length,
  ]);
}

/** The forms that a value takes in an echo once escapes are undone. */
function echoesOf(secret: string): string[] {
  const value = secret.trim();
  const core = value.replace(/^(?:whsec_|(?:bearer|basic|token) +)/i, "");
  const forms = new Set([
    value,
    core,
    core.replace(/={1,2}$/, ""),
    // Form encoding, and the Latin-1 bytes of a header read back as UTF-8.
    value.replaceAll(" ", "+"),
    Buffer.from(value, "latin1").toString(),
  ]);
  return [...forms].filter((form) => form.length >= MIN_SECRET_LENGTH);
}

function standsAlone(text: string, start: number, end: number): boolean {
  return !/[\p{L}\p{N}]/u.test(text.charAt(start - 1) + text.charAt(end));
}
