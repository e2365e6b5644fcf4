import { BUILT_IN_PROFILES, resolveProfile } from "../profiles/built-in.js";
import { openEnvelope, type VerifiedRequest } from "../profiles/open-envelope.js";
import type { Profile } from "../profiles/profile.js";
import type { RejectionReason, VerificationError } from "../profiles/rejection.js";
import { type RequestHeaders, readHeader } from "../profiles/request-headers.js";
import { describeKey, describeSecret } from "../profiles/secret.js";
import { readSignedRequest } from "../profiles/signed-request.js";
import {
  givenSecrets,
  isFresh,
  type RawBody,
  rawBody,
  type Secrets,
  TOLERANCE_SECONDS,
  verifyingKeys,
} from "../profiles/verify.js";
import { findMatch, type Match, outcomeOf, type Reading, readings } from "./diagnose-search.js";

export interface SavedRequest {
  /** Left out, the profile is recognised by the headers. */
  profile?: string | Profile;
  secret: Secrets;
  headers: RequestHeaders;
  body: RawBody;
  /** When the request arrived, in milliseconds since the epoch. Defaults to the system clock. */
  now?: number;
}

export interface Finding {
  cause:
    | "wrong_profile"
    | "wrong_key_decoding"
    | "reprinted_body"
    | "clock"
    | "wrong_secret"
    | RejectionReason;
  message: string;
  remedy: string;
}

export interface Diagnosis {
  /** Whether `verify` accepts the request at `now`. If so, there are no findings. */
  matches: boolean;
  /** Whether the signature is right for this profile, secret and body, whatever its age. */
  signatureMatches: boolean;
  /** The profile in whose form the headers are. */
  profile: string | null;
  /** Given once the signature has been reproduced, even if that took a correction. */
  event: VerifiedRequest | null;
  findings: Finding[];
}

/** Says whether a saved request matches a secret, and otherwise what is in the way. */
export function diagnose(saved: SavedRequest): Diagnosis {
  const expected = saved.profile === undefined ? undefined : resolveProfile(saved.profile);
  const profiles = [...new Set([expected ?? [], [...BUILT_IN_PROFILES.values()]].flat())];
  const found = readings(profiles, saved.headers);
  const body = outcomeOf(() => Buffer.from(rawBody(saved.body)));
  const match =
    body instanceof Error ? undefined : findMatch(found, givenSecrets(saved.secret), body);
  const reading = match ?? found[0];
  if (!reading) {
    const findings = [unreadableHeaders(expected, profiles, saved.headers)];
    return { matches: false, signatureMatches: false, profile: null, event: null, findings };
  }

  const event =
    match && outcomeOf(() => openEnvelope(match.profile, saved.headers, match.body.toString()));
  const signatureFindings = [
    ...(expected && expected !== reading.profile ? [wrongProfile(expected, reading.profile)] : []),
    ...(match
      ? corrections(match)
      : [body instanceof Error ? fromRejection(body) : noMatch(reading, saved.secret)]),
  ];
  const findings = [
    ...signatureFindings,
    ...clockFindings(reading, saved.now ?? Date.now()),
    ...(event instanceof Error ? [fromRejection(event)] : []),
  ];
  return {
    matches: findings.length === 0,
    signatureMatches: signatureFindings.length === 0,
    profile: reading.profile.name,
    event: event instanceof Error ? null : (event ?? null),
    findings,
  };
}

function unreadableHeaders(
  expected: Profile | undefined,
  profiles: Profile[],
  headers: RequestHeaders,
): Finding {
  const named = expected ?? profiles.find(({ signature }) => readHeader(headers, signature.header));
  const fault = named && outcomeOf(() => readSignedRequest(named, headers));
  if (fault instanceof Error) return fromRejection(fault);
  const forms = (named ? [named] : profiles).map(
    ({ signature }) => `${signature.header} with ${signature.prefix}`,
  );
  return {
    cause: "missing_signature",
    message: `The request has no signature: looked for ${forms.join("; ")}.`,
    remedy: "Save all of its headers, whole, and check that the endpoint has a secret.",
  };
}

function wrongProfile(expected: Profile, actual: Profile): Finding {
  return {
    cause: "wrong_profile",
    message: `The headers are those of the ${actual.name} profile, not ${expected.name}.`,
    remedy: `Verify with ${actual.name}, or create the endpoint again with the ${expected.name} profile.`,
  };
}

function corrections({ profile, keyHow, bodyHow }: Match): Finding[] {
  const findings: Finding[] = [];
  if (keyHow !== null) {
    findings.push({
      cause: "wrong_key_decoding",
      message: `The signature's key is ${keyHow}. In ${profile.name}, a secret is ${describeSecret(profile)}, and the key is ${describeKey(profile)}.`,
      remedy:
        "Copy the secret exactly as it was shown, and have the signer and the receiver both make the key that way.",
    });
  }
  if (bodyHow !== null) {
    findings.push({
      cause: "reprinted_body",
      message: `The body was changed after it was signed: ${bodyHow}.`,
      remedy:
        "Save and verify the bytes exactly as they arrive, before any parser or editor has them.",
    });
  }
  return findings;
}

function noMatch({ profile }: Reading, secret: Secrets): Finding {
  const keys = outcomeOf(() => verifyingKeys(profile, secret));
  if (keys instanceof Error) return fromRejection(keys);
  return {
    cause: "wrong_secret",
    message:
      "No reading of this secret gives the signature. Either it is another secret, or the request was changed in a way that cannot be undone, such as 1.10 printed as 1.1.",
    remedy:
      "Use the secret that this endpoint had when the request was sent, and compare the body with the one in the delivery history.",
  };
}

function clockFindings({ request: { timestamp } }: Reading, now: number): Finding[] {
  if (timestamp === null || isFresh(timestamp, now)) return [];
  const age = Math.floor(now / 1000) - timestamp;
  const distance = `${Math.abs(age)} s ${age > 0 ? "before" : "after"} ${new Date(now).toISOString()}`;
  return [
    {
      cause: "clock",
      message: `The request's time is ${distance}, and ${TOLERANCE_SECONDS} s are allowed.`,
      remedy:
        "That is expected of a request saved earlier. If it was refused on arrival, set the receiver's clock by NTP.",
    },
  ];
}

function fromRejection(error: VerificationError): Finding {
  return { cause: error.reason, message: error.fault, remedy: error.remedy };
}
