import { isObject } from "./check/rules.js";
import { pathOf } from "./envelope-values.js";
import { perProfile } from "./per-profile.js";
import type { Profile } from "./profile.js";
import { VerificationError } from "./rejection.js";
import { type RequestHeaders, readHeader } from "./request-headers.js";
import { headerOf, signs } from "./signed-request.js";

export type Payload = Record<string, unknown>;

export interface VerifiedRequest {
  id: string;
  type: string;
  /** The whole parsed body. */
  payload: Payload;
  /** Present only when the signature does not cover the id or the type. */
  unverified?: ("id" | "type")[];
}

/** Where a profile carries the event's id or type. */
interface Source {
  name: "id" | "type";
  header: string | undefined;
  headerIsSigned: boolean;
  path: string[] | undefined;
}

/** Reads the event from a request whose signature is known to be good. */
export function openEnvelope(
  profile: Profile,
  headers: RequestHeaders,
  body: string,
): VerifiedRequest {
  const payload = parsePayload(body);
  checkVersion(profile, payload);
  const event: VerifiedRequest = { id: "", type: "", payload };
  for (const { name, header, headerIsSigned, path } of sourcesOf(profile)) {
    const inHeader = header === undefined ? "" : readHeader(headers, header);
    const inBody = path?.reduce<unknown>((part, step) => (part as Payload | null)?.[step], payload);
    if (name === "id" && profile.envelope?.idMatchesHeader && inBody !== inHeader) {
      throw new VerificationError(
        "id_mismatch",
        `The id in the body differs from the ${header} header.`,
        "Do not act on this request; report it to the sender.",
      );
    }
    const signed = headerIsSigned ? inHeader : inBody;
    if (typeof signed === "string" && signed !== "") {
      event[name] = signed;
    } else if (inHeader !== "") {
      event[name] = inHeader;
      event.unverified = [...(event.unverified ?? []), name];
    } else {
      throw invalidPayload(`has no event ${name} where ${profile.name} puts it`);
    }
  }
  return event;
}

const sourcesOf = perProfile((profile) =>
  (["id", "type"] as const).map((name): Source => {
    const field = `{event_${name}}`;
    return {
      name,
      path: pathOf(profile, field),
      header: headerOf(profile, field),
      headerIsSigned: signs(profile, field),
    };
  }),
);

function parsePayload(body: string): Payload {
  let payload: unknown;
  try {
    payload = JSON.parse(body);
  } catch {
    throw invalidPayload("is not JSON");
  }
  if (isObject(payload)) return payload;
  throw invalidPayload("is not a JSON object");
}

function checkVersion({ envelope, name }: Profile, payload: Payload): void {
  if (envelope?.versionMember === undefined) return;
  const known = envelope.members[envelope.versionMember];
  if (payload[envelope.versionMember] === known) return;
  throw new VerificationError(
    "unknown_version",
    `The body's ${envelope.versionMember} is not ${JSON.stringify(known)}, the only one that this ${name} profile knows.`,
    "Update the receiver, then have the event redelivered.",
  );
}

function invalidPayload(fault: string): VerificationError {
  return new VerificationError(
    "invalid_payload",
    `The request is signed correctly, but its body ${fault}.`,
    "Check that sender and receiver use the same profile.",
  );
}
