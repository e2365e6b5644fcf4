import { timingSafeEqual } from "node:crypto";
import { mac, signedPrefixTemplate } from "./mac.js";
import { perProfile } from "./per-profile.js";
import type { Profile } from "./profile.js";
import { VerificationError } from "./rejection.js";
import { type RequestHeaders, readHeader } from "./request-headers.js";
import { MESSAGE_FIELDS } from "./sign.js";
import { compileTemplate } from "./template.js";

/** What a request's headers claim, before any of it is trusted. */
export interface SignedRequest {
  signatures: string[];
  signedPrefix: string;
  /** Seconds since the epoch; null where the profile signs no time. */
  timestamp: number | null;
}

interface Claims {
  headers: RequestHeaders;
  timestamp: string;
}

export function readSignedRequest(profile: Profile, headers: RequestHeaders): SignedRequest {
  const { header, separator, prefix, timestampPrefix } = profile.signature;
  const value = readHeader(headers, header, separator);
  if (value === "") {
    throw new VerificationError(
      "missing_signature",
      `The request has no ${header} header.`,
      `Check that the endpoint has a secret and uses the ${profile.name} profile, and that no proxy drops the header.`,
    );
  }
  const entries = value.split(separator).map((entry) => entry.trim());
  const timed = signs(profile, "{timestamp}");
  const inSignature = timestampPrefix === undefined ? null : withPrefix(entries, timestampPrefix);
  const timestamp = timed ? readTimestamp(profile, headers, inSignature) : "";
  return {
    signatures: withPrefix(entries, prefix),
    signedPrefix: signedPrefixOf(profile)({ headers, timestamp }),
    timestamp: timed ? Number(timestamp) : null,
  };
}

/** Whether `key` made any of the request's signatures. Compares in constant time. */
export function isSignedBy(
  profile: Profile,
  request: SignedRequest,
  key: Buffer,
  body: Uint8Array | string,
): boolean {
  const expected = Buffer.from(mac(profile, key, request.signedPrefix, body));
  const anyCase = profile.signature.encoding === "hex";
  return request.signatures.some((signature) => {
    const received = Buffer.from(anyCase ? signature.toLowerCase() : signature);
    return received.length === expected.length && timingSafeEqual(received, expected);
  });
}

export function signs(profile: Profile, field: string): boolean {
  return profile.signedText.includes(field);
}

/** The name of the header that carries a message field, such as `{event_id}`. */
export function headerOf(profile: Profile, field: string): string | undefined {
  return headerNamesOf(profile).get(field);
}

function withPrefix(entries: string[], prefix: string): string[] {
  return entries
    .filter((entry) => entry.startsWith(prefix))
    .map((entry) => entry.slice(prefix.length));
}

function readTimestamp(
  profile: Profile,
  headers: RequestHeaders,
  inSignature: string[] | null,
): string {
  const text = inSignature ? (inSignature[0] ?? "") : requireField(profile, headers, "{timestamp}");
  if (/^\d{1,15}$/.test(text)) return text;
  const header = inSignature ? profile.signature.header : headerOf(profile, "{timestamp}");
  throw new VerificationError(
    "invalid_timestamp",
    `The ${header} header holds no time in Unix seconds.`,
    `Check that the endpoint uses the ${profile.name} profile.`,
  );
}

function requireField(profile: Profile, headers: RequestHeaders, field: string): string {
  const header = headerOf(profile, field) ?? field;
  const value = readHeader(headers, header);
  if (value !== "") return value;
  throw new VerificationError(
    "missing_header",
    `The request has no ${header} header.`,
    `Check that the endpoint uses the ${profile.name} profile, and that no proxy drops the header.`,
  );
}

const headerNamesOf = perProfile(
  (profile) => new Map(Object.entries(profile.headers).map(([name, field]) => [field, name])),
);

const signedPrefixOf = perProfile((profile) => {
  const fields = new Map<string, (claims: Claims) => string>();
  for (const field of MESSAGE_FIELDS.keys()) {
    fields.set(field, (claims) => requireField(profile, claims.headers, field));
  }
  fields.set("{timestamp}", (claims) => claims.timestamp);
  return compileTemplate(signedPrefixTemplate(profile), fields);
});
