import { isAnyArrayBuffer, isUint8Array } from "node:util/types";
import { resolveProfile } from "./built-in.js";
import { openEnvelope, type VerifiedRequest } from "./open-envelope.js";
import { perProfile } from "./per-profile.js";
import type { Profile } from "./profile.js";
import { VerificationError } from "./rejection.js";
import type { RequestHeaders } from "./request-headers.js";
import { InvalidSecret, signingKey } from "./secret.js";
import { isSignedBy, readSignedRequest } from "./signed-request.js";

export const TOLERANCE_SECONDS = 300;
const REMEMBERED_KEYS = 64;

/** One secret or several. Blank entries are skipped, so unset variables can stand in a list. */
export type Secrets = string | undefined | readonly (string | undefined)[];
export type RawBody = string | Uint8Array | ArrayBuffer;

export interface VerifyOptions {
  /** A built-in profile's name, or a profile. */
  profile: string | Profile;
  secret: Secrets;
  headers: RequestHeaders;
  /** The body exactly as it arrived. */
  body: RawBody;
  /** Milliseconds since the epoch. Defaults to the system clock. */
  now?: number;
}

/** Gives the event in an authentic, fresh request. Throws `VerificationError` for any other. */
export function verify(options: VerifyOptions): VerifiedRequest {
  const profile = resolveProfile(options.profile);
  const keys = verifyingKeys(profile, options.secret);
  const body = rawBody(options.body);
  if (typeof options.headers !== "object" || options.headers === null) {
    throw new TypeError("headers must be the request's headers, as a plain object or Headers.");
  }
  const request = readSignedRequest(profile, options.headers);
  if (!keys.some((key) => isSignedBy(profile, request, key, body))) {
    throw new VerificationError(
      "wrong_signature",
      `No signature in ${profile.signature.header} matches.`,
      "Check that the secret is this endpoint's current one, and that the body is the bytes that arrived, not JSON printed again.",
    );
  }
  // After the signature, so that "stale" always means an authentic request and a time worth reading.
  if (request.timestamp !== null) checkAge(request.timestamp, options.now ?? Date.now());
  return openEnvelope(profile, options.headers, body.toString());
}

export function givenSecrets(secret: Secrets): string[] {
  const given: readonly unknown[] = Array.isArray(secret) ? secret : [secret];
  return given.filter((each): each is string => typeof each === "string" && /\S/.test(each));
}

export function verifyingKeys(profile: Profile, secret: Secrets): Buffer[] {
  const secrets = givenSecrets(secret);
  if (secrets.length === 0) {
    throw new VerificationError(
      "missing_secret",
      "No secret was given.",
      "Pass the endpoint's signing secret as a string, and check that the variable that holds it is set.",
    );
  }
  try {
    return secrets.map((each) => rememberedKey(profile, each));
  } catch (error) {
    if (!(error instanceof InvalidSecret)) throw error;
    throw new VerificationError(
      "invalid_secret",
      error.message,
      "Copy it whole, and check that the endpoint uses this profile.",
    );
  }
}

const keysOf = perProfile(() => new Map<string, Buffer>());

function rememberedKey(profile: Profile, secret: string): Buffer {
  const keys = keysOf(profile);
  let key = keys.get(secret);
  if (!key) {
    key = signingKey(profile, secret);
    if (keys.size === REMEMBERED_KEYS) keys.clear();
    keys.set(secret, key);
  }
  return key;
}

export function rawBody(body: unknown): string | Buffer {
  if (typeof body === "string" || Buffer.isBuffer(body)) return body;
  if (isUint8Array(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (isAnyArrayBuffer(body)) return Buffer.from(body);
  throw new VerificationError(
    "parsed_body",
    "The body is not the raw text or bytes that were signed.",
    "Read it before any JSON parser does: in Express, put this route above express.json(); with the Fetch API, use request.arrayBuffer().",
  );
}

/** `timestamp` is in seconds and `now` in milliseconds. */
export function isFresh(timestamp: number, now: number): boolean {
  return Math.abs(Math.floor(now / 1000) - timestamp) <= TOLERANCE_SECONDS;
}

function checkAge(timestamp: number, now: number): void {
  if (isFresh(timestamp, now)) return;
  const age = Math.floor(now / 1000) - timestamp;
  const when = age > 0 ? `${age} s ago` : `${-age} s in the future`;
  throw new VerificationError(
    "stale_timestamp",
    `The request was signed ${when}, and ${TOLERANCE_SECONDS} s are allowed.`,
    "Check this machine's clock, and verify a request when it arrives, not after it has waited in a queue.",
  );
}
