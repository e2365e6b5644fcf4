import { invalid, type Refusal } from "../base/refusal.js";
import type { EndpointSecrets, Profiles } from "../directory/endpoint.js";
import { managesHeader } from "../profiles/sign.js";

export const MASK = "********";

const MAX_VALUE_LENGTH = 4096;
const NAME = /^[\w!#$%&'*+.^`|~-]{1,128}$/;
const VALUE = /^[\t -~]*$/;

const MANAGED = new Set([
  "connection",
  "content-encoding",
  "content-length",
  "content-type",
  "expect",
  "host",
  "http2-settings",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "trailers",
  "transfer-encoding",
  "upgrade",
  "user-agent",
]);

type Headers = EndpointSecrets["headers"];

function invalidHeader(name: string, fault: string): Refusal {
  return invalid(`headers.${name} ${fault}`).about(`headers.${name}`);
}

function checkName(name: string, profiles: Profiles): void {
  if (!NAME.test(name)) {
    const shown = JSON.stringify(name.split(":")[0]?.slice(0, 40));
    throw invalid(
      `headers has a name that starts ${shown}. Use only letters, digits and "-".`,
    ).about("headers");
  }
  const isManaged =
    MANAGED.has(name.toLowerCase()) ||
    [...profiles.values()].some((profile) => managesHeader(profile, name));
  if (isManaged) throw invalidHeader(name, "is a header that Waybill manages. Remove it.");
}

function checkedValue(name: string, value: string, saved: Headers): string {
  // An answer shows the mask, so an edit that sends it back means "as it is".
  if (value === MASK) {
    const kept = saved.find(([savedName]) => savedName.toLowerCase() === name.toLowerCase());
    if (kept) return kept[1];
    throw invalidHeader(name, "is the mask that hides a value. Give the value itself.");
  }
  if (VALUE.test(value) && value.length <= MAX_VALUE_LENGTH) return value.trim();
  throw invalidHeader(
    name,
    `must be one line of at most ${MAX_VALUE_LENGTH} printable ASCII characters. Encode anything else, for example as Base64.`,
  );
}

export function checkedHeaders(
  given: Record<string, string>,
  saved: Headers,
  profiles: Profiles,
): Headers {
  const seen = new Set<string>();
  return Object.entries(given).map(([name, value]) => {
    checkName(name, profiles);
    if (seen.has(name.toLowerCase())) {
      throw invalidHeader(name, "differs only in letter case from another name. Keep one.");
    }
    seen.add(name.toLowerCase());
    return [name, checkedValue(name, value, saved)];
  });
}
