import { resolveProfile } from "../profiles/built-in.js";
import type { Profile } from "../profiles/profile.js";
import { type RejectionReason, VerificationError } from "../profiles/rejection.js";
import { type RequestHeaders, readHeader } from "../profiles/request-headers.js";
import { rawBody, type Secrets, verifyingKeys } from "../profiles/verify.js";
import { checkNumber } from "./check-number.js";
import type { ReceivedEvent } from "./received-event.js";
import { verify } from "./verify.js";

export interface HandlerOptions<P extends string | Profile> {
  profile: P;
  /** A function is asked on each request, for a secret that changes or is unknown at build time. */
  secret: Secrets | (() => Secrets | Promise<Secrets>);
  /** The answer is 204 once this has finished, and 500, which senders retry, if it throws. */
  onEvent(event: ReceivedEvent<P>, body: Buffer): unknown;
  /** Defaults to 8 MiB, which is above anything that Waybill sends. */
  maxBodyBytes?: number;
  /** Hears the cause of each 500. Defaults to `console.error`. */
  onError?(error: unknown): void;
  /** Milliseconds since the epoch. Defaults to the system clock. */
  now?(): number;
}

/** A request, whichever framework took it. */
export interface Incoming {
  method: string | undefined;
  headers: RequestHeaders;
  /** The body's chunks, or whatever the parser that has already read them left. */
  body: { chunks: AsyncIterable<Uint8Array> } | { read: unknown };
}

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string | null;
}

const DEFAULT_MAX_BODY_BYTES = 8 * 1024 * 1024;
const ACCEPTED: Answer = { status: 204, headers: {}, body: null };

// A fault in the receiver's own set-up is a 500, so that every sender tries again after the fix.
const STATUSES: Record<RejectionReason, number> = {
  missing_secret: 500,
  invalid_secret: 500,
  parsed_body: 500,
  missing_signature: 401,
  missing_header: 401,
  invalid_timestamp: 401,
  wrong_signature: 401,
  stale_timestamp: 401,
  invalid_payload: 400,
  unknown_version: 400,
  id_mismatch: 400,
};

/** What all the handlers share. Throws at once if the options cannot work. */
export function createReceiver<P extends string | Profile>(
  options: HandlerOptions<P>,
): (request: Incoming) => Promise<Answer> {
  const { profile, secret, onEvent, onError = console.error, now = Date.now } = options;
  const limit = checkNumber(
    "maxBodyBytes",
    options.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES,
    1,
    2 ** 28,
  );
  const resolved = resolveProfile(profile);
  if (typeof secret !== "function") verifyingKeys(resolved, secret);
  if (typeof onEvent !== "function") {
    throw new TypeError("onEvent must be a function, such as an inbox's accept.");
  }

  async function receive(request: Incoming): Promise<Answer> {
    if (request.method !== "POST") {
      return refusal(405, "method_not_allowed", "Webhooks arrive by POST.", { allow: "POST" });
    }
    const body = await readBody(request, limit);
    if (!Buffer.isBuffer(body)) return body;
    const current = typeof secret === "function" ? await secret() : secret;
    const event = verify({ profile, secret: current, headers: request.headers, body, now: now() });
    try {
      await onEvent(event, body);
      return ACCEPTED;
    } catch (error) {
      return failure(error);
    }
  }

  function failure(error: unknown): Answer {
    onError(error);
    return refusal(
      500,
      "receiver_failed",
      "The receiver could not take the event. Its log has the cause.",
    );
  }

  return (request) =>
    receive(request).catch((error: unknown) => {
      if (!(error instanceof VerificationError)) return failure(error);
      const status = STATUSES[error.reason];
      if (status === 500) onError(error);
      return refusal(status, error.reason, error.message);
    });
}

async function readBody({ headers, body }: Incoming, limit: number): Promise<Buffer | Answer> {
  if (Number(readHeader(headers, "content-length")) > limit) return tooLarge(limit);
  if ("read" in body) {
    const raw = rawBody(body.read);
    const bytes = typeof raw === "string" ? Buffer.from(raw) : raw;
    return bytes.length > limit ? tooLarge(limit) : bytes;
  }
  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for await (const chunk of body.chunks) {
      length += chunk.length;
      if (length > limit) return tooLarge(limit);
      chunks.push(chunk);
    }
  } catch {
    return refusal(408, "incomplete_body", "The body broke off before its end. Send it again.");
  }
  return Buffer.concat(chunks, length);
}

function tooLarge(limit: number): Answer {
  return refusal(
    413,
    "body_too_large",
    `The body is over ${limit} bytes. Raise the receiver's maxBodyBytes.`,
  );
}

function refusal(
  status: number,
  code: string,
  message: string,
  headers: Record<string, string> = {},
): Answer {
  return {
    status,
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ error: { code, message } }),
  };
}
