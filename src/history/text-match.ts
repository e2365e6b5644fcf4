import { setImmediate as nextTurn } from "node:timers/promises";

const JSON_ESCAPES = /(?:\\(?:u[\dA-Fa-f]{4}|["\\/bfnrt]))+/g;
/** The event loop gets a turn after about this much text, so deliveries keep their latency. */
export const BYTES_PER_TURN = 128 * 1024;
/** A letter with three accents, each written as an escape. */
const MOST_BYTES_PER_CHARACTER = 24;

const fold = (text: string): string => text.normalize().toLowerCase();

/** Finds text in any letter case, both as it is written and where JSON has escaped it. */
export function textMatcher(query: string): (text: string | Buffer | null) => boolean {
  const wanted = fold(query);
  return (value) => {
    if (value === null) return false;
    const text = value.toString();
    if (fold(text).includes(wanted)) return true;
    const unescaped = text.replace(JSON_ESCAPES, (written) => JSON.parse(`"${written}"`));
    return unescaped.length < text.length && fold(unescaped).includes(wanted);
  };
}

/** The same for data of any size. It looks at one piece a turn, and the pieces overlap. */
export function dataMatcher(query: string): (data: Buffer) => Promise<boolean> {
  const matches = textMatcher(query);
  const pieceBytes = BYTES_PER_TURN + query.length * MOST_BYTES_PER_CHARACTER;
  return async (data) => {
    for (let start = 0; ; start += BYTES_PER_TURN) {
      if (matches(data.subarray(start, start + pieceBytes))) return true;
      if (start + pieceBytes >= data.length) return false;
      await nextTurn();
    }
  };
}
