import { randomUUID } from "node:crypto";
import { resolveProfile } from "../profiles/built-in.js";
import { renderBody } from "../profiles/envelope.js";
import type { Profile } from "../profiles/profile.js";
import { prepareKey, signedHeaders } from "../profiles/sign.js";
import { type Secrets, verifyingKeys } from "../profiles/verify.js";
import { type FixtureAccess, type ResultOptions, taskResults } from "./fixture-results.js";
import type { BuiltInType, TestType } from "./received-event.js";

export interface FixtureOptions extends ResultOptions {
  profile: string | Profile;
  secret: Secrets;
  /** Defaults to `task.completed`, whose data is made from `documents` unless `data` is given. */
  type?: string;
  /** An object, or its JSON text to be sent as it is. */
  data?: object | string;
  /** Defaults to a new one. Give the same id twice for a duplicate. */
  id?: string;
  tenantId?: string;
  resourceId?: string;
  /** When it is signed, in milliseconds since the epoch. */
  now?: number;
}

/** `fetch(url, fixture)` and `new Request(url, fixture)` send it. */
export interface Fixture {
  id: string;
  method: "POST";
  headers: Record<string, string>;
  body: string;
  /** For `taskDocuments`. */
  access: FixtureAccess;
}

// A record, so that the compiler keeps it in step with the catalogue.
const CAUSED_TYPES: Record<Exclude<BuiltInType, TestType | `waybill.${string}`>, true> = {
  "task.completed": true,
  "task.failed": true,
  "task.reprocessed": true,
  "extraction.queued": true,
  "extraction.processing": true,
  "extraction.succeeded": true,
  "extraction.partially_succeeded": true,
  "extraction.failed": true,
  "extraction.cancelled": true,
  "document.captured": true,
  "document.approved": true,
  "document.rejected": true,
  "document.updated": true,
  "confirmation.required": true,
  "confirmation.received": true,
  "landing_page.opened": true,
  "landing_page.clicked": true,
  "credit.threshold_reached": true,
  "credit.exhausted": true,
};

/** A request as Waybill would send it, made by the server's own signer. For a receiver's tests. */
export function signedFixture(options: FixtureOptions): Fixture {
  const {
    id = randomUUID(),
    type = "task.completed",
    tenantId = "fixture",
    now = Date.now(),
  } = options;
  const profile = resolveProfile(options.profile);
  // Named after the event, so that a duplicate holds the same task and documents.
  const taskId = options.resourceId ?? `task-${id}`;
  const results = taskResults(taskId, new Date(now).toISOString(), options);
  const isTask = type === "task.completed";
  const sample = type === profile.testEvent.type ? profile.testEvent.data : {};
  const body = renderBody(profile, {
    id,
    type,
    createdAt: now,
    tenantId,
    resourceId: isTask ? taskId : (options.resourceId ?? null),
    data: dataBytes(options.data ?? (isTask ? results.data : sample)),
    builtIn: Object.hasOwn(CAUSED_TYPES, type),
  });
  const timestamp = Math.floor(now / 1000);
  const message = {
    eventId: id,
    eventType: type,
    deliveryId: randomUUID(),
    tenantId,
    endpointId: "fixture",
    timestamp,
    keyVersion: 1,
    body,
  };
  const list = signedHeaders(
    profile,
    message,
    verifyingKeys(profile, options.secret).map(prepareKey),
  );
  const headers: Record<string, string> = {
    "content-type": profile.contentType ?? "application/json",
  };
  if (profile.userAgent) headers["user-agent"] = profile.userAgent;
  for (let at = 0; at < list.length; at += 2) {
    headers[String(list[at]).toLowerCase()] = String(list[at + 1]);
  }
  return { id, method: "POST", headers, body: body.toString(), access: results.access };
}

function dataBytes(data: object | string): Buffer {
  const text = typeof data === "string" ? data : JSON.stringify(data);
  if (!text.trimStart().startsWith("{")) throw new TypeError("data must be a JSON object.");
  return Buffer.from(text);
}
