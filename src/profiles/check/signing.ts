import { isManagedHeader } from "../header-names.js";
import { signedPrefixTemplate } from "../mac.js";
import type { Profile } from "../profile.js";
import { GENERATED_BYTES, generateSecret } from "../secret.js";
import { MESSAGE_FIELDS } from "../sign.js";
import { headerOf, signs } from "../signed-request.js";
import { HeaderName, HeaderText } from "./form.js";
import { refuse } from "./invalid-profile.js";

const MAX_HEADERS = 20;
const FIELD_NAMES = [...MESSAGE_FIELDS.keys()].join(", ");
const OWN_FIELDS = new Map([
  ["user-agent", "Set userAgent instead."],
  ["content-type", "Set contentType instead."],
]);

export function checkHeaders({ headers, signature }: Profile): void {
  const seen = new Set<string>();
  const checkName = (name: string, field: string): void => {
    HeaderName.check(name, field);
    const lowerCase = name.toLowerCase();
    if (isManagedHeader(name)) {
      refuse(
        field,
        `is a header that HTTP or Waybill manages. ${OWN_FIELDS.get(lowerCase) ?? "Use another name."}`,
      );
    }
    if (seen.has(lowerCase)) refuse(field, "is a header that the profile sets already. Keep one.");
    seen.add(lowerCase);
  };

  checkName(signature.header, "signature.header");
  if (Object.keys(headers).length > MAX_HEADERS)
    refuse("headers", `can hold at most ${MAX_HEADERS} headers. Remove some.`);
  for (const [name, value] of Object.entries(headers)) {
    checkName(name, `headers.${name}`);
    HeaderText.check(value, `headers.${name}`);
    if (/[{}]/.test(value) && !MESSAGE_FIELDS.has(value)) {
      refuse(`headers.${name}`, `must be text without braces, or exactly one of ${FIELD_NAMES}.`);
    }
  }
}

export function checkSignature(profile: Profile): void {
  const { signedText, signature } = profile;
  if (!signedText.endsWith("{body}") || signedPrefixTemplate(profile).includes("{body}")) {
    refuse(
      "signedText",
      'must end with {body}, and hold it once, so that the signature covers the body. Write it like "{timestamp}.{body}".',
    );
  }
  const hasTimeEntry = signature.timestampPrefix !== undefined;
  for (const [field] of signedPrefixTemplate(profile).matchAll(/\{\w*\}|[{}]/g)) {
    if (!MESSAGE_FIELDS.has(field))
      refuse(
        "signedText",
        `holds ${field}, which is no field. Before {body}, use only ${FIELD_NAMES}.`,
      );
    if (headerOf(profile, field) || (field === "{timestamp}" && hasTimeEntry)) continue;
    const otherWay = field === "{timestamp}" ? ", or set signature.timestampPrefix" : "";
    refuse(
      "signedText",
      `holds ${field}, which no header carries, so no receiver could verify it. Add a header with that value${otherWay}.`,
    );
  }
  if (hasTimeEntry && !signs(profile, "{timestamp}")) {
    refuse(
      "signature.timestampPrefix",
      "sends a time that is not signed, so anyone could change it. Add {timestamp} to signedText, or leave the prefix out.",
    );
  }
  for (const name of ["prefix", "timestampPrefix"] as const) {
    if (!signature[name]?.includes(signature.separator)) continue;
    refuse(
      `signature.${name}`,
      "holds the separator, so the header could not be split. Choose another signature.separator.",
    );
  }
}

export function checkSecret(profile: Profile): void {
  const { key, minLength, maxLength } = profile.secret;
  const [length, unit] =
    key === "text" ? [generateSecret(profile).length, "characters"] : [GENERATED_BYTES, "bytes"];
  const reason = `since a secret that Waybill generates has ${length} ${unit}.`;
  if (minLength > length) refuse("secret.minLength", `must be at most ${length}, ${reason}`);
  if (maxLength < length) refuse("secret.maxLength", `must be at least ${length}, ${reason}`);
}
