import { parseAnswer } from "../../client/raw-members.js";
import type { Header } from "../flags.js";
import { type Saved, UnreadableRequest } from "./saved-request.js";

type Members = Record<string, unknown>;

/** What loggers, request bins and function platforms call the body, the most exact first. */
const BODY_NAMES = ["rawBody", "raw_body", "request_body", "body", "content", "payload", "data"];
const BODIES = Object.fromEntries(BODY_NAMES.map((name) => [name, "raw" as const]));

const isObject = (value: unknown): value is Members => typeof value === "object" && value !== null;

/** From an object, a list of pairs, a list of `{name, value}`, or Node's `rawHeaders`. */
function headersFromJson(given: unknown): Header[] {
  if (!isObject(given)) return [];
  const pairs: unknown[][] = !Array.isArray(given)
    ? Object.entries(given)
    : given.flatMap((item, at) => {
        if (Array.isArray(item)) return [item];
        if (isObject(item)) return [[item.name ?? item.key, item.value]];
        return at % 2 === 0 ? [[item, given[at + 1]]] : [];
      });
  return pairs.flatMap(([name, values]) =>
    [values].flat().map((value): Header => [String(name), String(value)]),
  );
}

/** A body that was saved parsed is taken as it is written in the file, so its numbers survive. */
function bodyOf(request: Members, written: Members): Buffer | undefined {
  if (isObject(request.postData)) return Buffer.from(String(request.postData.text ?? ""));
  const name = BODY_NAMES.find((it) => request[it] !== undefined && request[it] !== null);
  if (name === undefined) return undefined;
  const body = request[name];
  if (typeof body === "string")
    return Buffer.from(body, request.isBase64Encoded ? "base64" : "utf8");
  if (isObject(body) && body.type === "Buffer" && Array.isArray(body.data))
    return Buffer.from(body.data);
  return Buffer.from(String(written[`raw_${name}`] ?? JSON.stringify(body)));
}

function only(items: unknown[]): unknown {
  if (items.length === 1) return items[0];
  throw new UnreadableRequest(`it holds ${items.length} requests. Save just one.`);
}

/** Undefined if the bytes are not JSON. An object with no `headers` is taken for the headers. */
export function fromJson(bytes: Buffer): Saved | undefined {
  let file: unknown;
  try {
    file = JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
  const isList = Array.isArray(file) && isObject(file[0]) && "headers" in file[0];
  const entries = isList ? file : isObject(file) && isObject(file.log) ? file.log.entries : [file];
  const entry = Array.isArray(entries) ? only(entries) : undefined;
  if (!isObject(entry)) return { headers: [] };
  const request = isObject(entry.request) ? entry.request : entry;
  const headers = request.headers ?? request.rawHeaders;
  if (headers === undefined) return { headers: headersFromJson(file) };

  const written = request === file ? (parseAnswer(bytes, BODIES) as Members) : {};
  const receivedAt = Date.parse(String(entry.received_at ?? entry.startedDateTime)) || undefined;
  return { headers: headersFromJson(headers), body: bodyOf(request, written), receivedAt };
}
