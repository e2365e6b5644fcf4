import { MIB } from "../../base/sizes.js";
import { scanner } from "../../json/scan.js";

const { CLOSE_ARRAY, CLOSE_OBJECT, OPEN_ARRAY, OPEN_OBJECT, QUOTE } = scanner;

/** One event's text, not yet checked. */
export interface TextRecord {
  /** Where it starts. */
  line: number;
  bytes: Buffer;
}

/** The text cannot be split any further. */
export class SplitError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

const MAX_RECORD_BYTES = 5 * MIB;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** White space, and the bytes of a byte order mark. */
const BETWEEN_RECORDS = new Set([0x09, LINE_FEED, RETURN, 0x20, 0xef, 0xbb, 0xbf]);

/**
 * Splits JSON Lines. It also takes what people save in its place: one array of objects, or objects
 * printed over several lines with the brace alone on the first, as `jq` does.
 */
class Splitter {
  #line = 1;
  #previous = 0;
  #array: "possible" | "open" | "none" = "possible";
  /** The line on which the open record began, or 0 between records. */
  #startLine = 0;
  #parts: Buffer[] = [];
  #length = 0;
  #endsWithLine = true;
  #depth = 0;
  #inString = false;
  #isEscaped = false;

  split(chunk: Buffer): TextRecord[] {
    const records: TextRecord[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (this.#startLine === 0 && this.#begins(byte)) start = at;
      if (this.#startLine !== 0 && this.#ends(byte)) {
        records.push(this.#take(chunk.subarray(start, this.#endsWithLine ? at : at + 1)));
      }
      if (byte === RETURN || (byte === LINE_FEED && this.#previous !== RETURN)) this.#line++;
      this.#previous = byte;
    }
    if (this.#startLine !== 0) this.#parts.push(chunk.subarray(start));
    return records;
  }

  finish(): TextRecord[] {
    if (this.#startLine !== 0) return [this.#take(Buffer.alloc(0))];
    if (this.#array !== "open") return [];
    throw new SplitError(this.#line, 'The array has no closing "]", so the file may be cut short.');
  }

  #begins(byte: number): boolean {
    if (BETWEEN_RECORDS.has(byte) || (this.#array === "open" && byte === COMMA)) return false;
    if (this.#array === "possible") {
      this.#array = byte === OPEN_ARRAY ? "open" : "none";
      if (byte === OPEN_ARRAY) return false;
    } else if (this.#array === "open" && byte === CLOSE_ARRAY) {
      this.#array = "none";
      return false;
    }
    this.#startLine = this.#line;
    this.#endsWithLine = this.#array !== "open" || byte !== OPEN_OBJECT;
    this.#length = 0;
    this.#depth = 0;
    return true;
  }

  #ends(byte: number): boolean {
    if (++this.#length > MAX_RECORD_BYTES) {
      throw new SplitError(
        this.#startLine,
        "The event is too long: its data can hold at most 4 MiB.",
      );
    }
    const isLineEnd = byte === LINE_FEED || byte === RETURN;
    if (this.#endsWithLine) {
      if (!isLineEnd || this.#length !== 2 || this.#previous !== OPEN_OBJECT) return isLineEnd;
      this.#endsWithLine = false;
      this.#depth = 1;
    }
    if (this.#isEscaped) this.#isEscaped = false;
    else if (byte === QUOTE) this.#inString = !this.#inString;
    else if (this.#inString) this.#isEscaped = byte === BACKSLASH;
    else if (byte === OPEN_OBJECT) this.#depth++;
    else if (byte === CLOSE_OBJECT) return --this.#depth === 0;
    return false;
  }

  #take(last: Buffer): TextRecord {
    const bytes = this.#parts.length === 0 ? last : Buffer.concat([...this.#parts.splice(0), last]);
    const record = { line: this.#startLine, bytes };
    this.#startLine = 0;
    return record;
  }
}

/** The records of each chunk in turn. */
export async function* splitRecords(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): AsyncGenerator<TextRecord[]> {
  const splitter = new Splitter();
  for await (const chunk of chunks) yield splitter.split(chunk);
  yield splitter.finish();
}
