import { SetupError } from "../../base/setup-error.js";
import { startOfText } from "../../json/refusals.js";
import { nameOf, readWhole } from "../shared/input.js";
import type { VerifyFlags } from "../verify.js";
import { fromCurl } from "./from-curl.js";
import { fromHttp } from "./from-http.js";
import { fromJson } from "./from-json.js";
import { type Saved, UnreadableRequest } from "./saved-request.js";

const MAX_FILE_MIB = 64;

function parseSaved(file: Buffer): Saved {
  const bytes = file.subarray(startOfText(file));
  if (bytes.includes(0)) throw new UnreadableRequest("it is not UTF-8 text. Save it as UTF-8.");
  const text = bytes.toString("latin1");
  if (/^\s*(\$ )?curl\s/.test(text)) return fromCurl(bytes.toString());
  const fromOneValue = fromJson(bytes);
  if (fromOneValue) return fromOneValue;
  if (!/^\s*[{[]\s*["{]/.test(text)) return fromHttp(text);

  // The output of `waybill listen --json` starts with a line that is not a request.
  const lines = bytes
    .toString()
    .split("\n")
    .map((line) => fromJson(Buffer.from(line)));
  const [request, ...others] = lines.filter((saved) => saved?.body);
  if (request && others.length === 0) return request;
  throw new UnreadableRequest(
    request
      ? `it holds ${others.length + 1} requests. Keep one line, as with: tail -1`
      : "it looks like JSON, but is not valid.",
  );
}

async function readSaved(file: string): Promise<Saved> {
  try {
    return parseSaved(await readWhole(file, MAX_FILE_MIB));
  } catch (error) {
    if (!(error instanceof UnreadableRequest)) throw error;
    throw new SetupError(`Cannot read a request from ${nameOf(file)}: ${error.message}`);
  }
}

export async function readRequest(
  file: string,
  flags: VerifyFlags,
): Promise<Saved & { body: Buffer }> {
  if (flags.headers !== undefined || flags.header !== undefined) {
    const saved = flags.headers === undefined ? [] : (await readSaved(flags.headers)).headers;
    return {
      headers: [...saved, ...(flags.header ?? [])],
      body: await readWhole(file, MAX_FILE_MIB),
    };
  }
  const { body, ...saved } = await readSaved(file);
  if (body?.length) return { ...saved, body };
  throw new SetupError(
    `${nameOf(file)} does not hold both a request's headers and its body. If they are apart, use: waybill verify BODY_FILE --headers HEADERS_FILE`,
  );
}
