import type { Header } from "../flags.js";
import { type Saved, UnreadableRequest } from "./saved-request.js";

const REQUEST_LINE = /^[A-Z]+ \S+( HTTP\/[\d.]+)?$/;
/** Also as `console.log` prints a header, and as a browser's table is copied. */
const HEADER_LINE = /^['"]?(:?[\w-]+)['"]?\s*[:\t]\s*(?:(['"])(.*)\2,?|(.*))$/;
/** What `curl -v` puts before the lines of a request. */
const CURL_MARK = /^[<>](?: |$)/;

/** A request as it is on the wire, or only its headers. `text` has one character for each byte. */
export function fromHttp(text: string): Saved {
  const headers: Header[] = [];
  let number = 0;
  for (const { 0: whole, index } of text.matchAll(/[^\r\n]*(?:\r\n|\r|\n|$)/g)) {
    number++;
    const line = whole.trim().replace(CURL_MARK, "");
    const [, name, , quoted, plain = ""] = HEADER_LINE.exec(line) ?? [];
    if (name) headers.push([name, quoted ?? plain]);
    else if (headers.length > 0 && (line === "" || /^[{[]/.test(line))) {
      const rest = text.slice(line === "" ? index + whole.length : index);
      return { headers, body: Buffer.from(unframed(rest, headers), "latin1") };
    } else if (!(/^[{}]?$/.test(line) || line.startsWith("* ") || REQUEST_LINE.test(line))) {
      throw new UnreadableRequest(
        `line ${number} is not a header such as "Name: value". Leave an empty line between the headers and the body.`,
      );
    }
  }
  return { headers };
}

function unframed(rest: string, headers: Header[]): string {
  const header = (wanted: string): string =>
    headers.find(([name]) => name.toLowerCase() === wanted)?.[1] ?? "";
  if (/chunked/i.test(header("transfer-encoding"))) return joinChunks(rest) ?? rest;
  // A body that was printed again no longer has this length, so only a saved answer is cut off.
  const length = Number(header("content-length"));
  return length > 0 && /^\s*HTTP\/\d/.test(rest.slice(length)) ? rest.slice(0, length) : rest;
}

/** Undefined if whatever saved the body has joined its chunks already. */
function joinChunks(framed: string): string | undefined {
  const sizeLine = /(?:\r?\n)?([0-9a-f]+)(?:;[^\r\n]*)?(?:\r?\n|$)/iy;
  let body = "";
  for (;;) {
    const size = Number.parseInt(sizeLine.exec(framed)?.[1] ?? "", 16);
    if (!(size > 0)) return size === 0 ? body : undefined;
    body += framed.slice(sizeLine.lastIndex, sizeLine.lastIndex + size);
    sizeLine.lastIndex += size;
  }
}
