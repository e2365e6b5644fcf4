import { invalid, type Refusal } from "../base/refusal.js";
import type { EndpointSecrets } from "../directory/endpoint.js";
import { BUILT_IN_PROFILES } from "../profiles/built-in.js";
import { HEADER_NAME, isManagedHeader } from "../profiles/header-names.js";
import type { Profile } from "../profiles/profile.js";
import { managesHeader } from "../profiles/sign.js";

export const MASK = "********";

const MAX_VALUE_LENGTH = 4096;
const VALUE = /^[\t -~]*$/;

type Headers = EndpointSecrets["headers"];

function invalidHeader(name: string, fault: string): Refusal {
  return invalid(`headers.${name} ${fault}`).about(`headers.${name}`);
}

function checkName(name: string, own: Profile): void {
  if (!HEADER_NAME.test(name)) {
    const shown = JSON.stringify(name.split(":")[0]?.slice(0, 40));
    throw invalid(
      `headers has a name that starts ${shown}. Use only letters, digits and "-".`,
    ).about("headers");
  }
  const isManaged =
    isManagedHeader(name) ||
    [own, ...BUILT_IN_PROFILES.values()].some((profile) => managesHeader(profile, name));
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
  profile: Profile,
): Headers {
  const seen = new Set<string>();
  return Object.entries(given).map(([name, value]) => {
    checkName(name, profile);
    if (seen.has(name.toLowerCase())) {
      throw invalidHeader(name, "differs only in letter case from another name. Keep one.");
    }
    seen.add(name.toLowerCase());
    return [name, checkedValue(name, value, saved)];
  });
}
