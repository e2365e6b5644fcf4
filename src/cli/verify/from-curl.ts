import { fromHttp } from "./from-http.js";
import type { Saved } from "./saved-request.js";

const PIECE =
  /'([^']*)'|\$'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|(\\\r?\n|\s+)|\\(.)|([^\s'"\\$]+|\$)/gs;
const C_ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const DATA_FLAG = /^(-d|--data(-raw|-binary|-ascii)?|--json)$/;

function undoCEscape(_whole: string, code: string): string {
  if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
  return C_ESCAPES[code] ?? code;
}

/** Splits as a POSIX shell does, but expands and runs nothing. */
function wordsOf(command: string): string[] {
  const words = [""];
  for (const [, single, dollar, double, gap, escaped, plain] of command.matchAll(PIECE)) {
    if (gap === undefined) {
      words[words.length - 1] +=
        dollar?.replace(/\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)/gs, undoCEscape) ??
        double?.replace(/\\([$`"\\])/g, "$1") ??
        `${single ?? escaped ?? plain}`;
    } else if (words.at(-1) !== "") words.push("");
  }
  return words;
}

/** What "Copy as cURL" gives. */
export function fromCurl(command: string): Saved {
  const words = wordsOf(command);
  const after = (flag: RegExp): string[] => words.filter((_, at) => flag.test(words[at - 1] ?? ""));
  const [data] = after(DATA_FLAG);
  const { headers } = fromHttp(after(/^(-H|--header)$/).join("\n"));
  return {
    headers,
    body: data === undefined || data.startsWith("@") ? undefined : Buffer.from(data),
  };
}
