import { resolveProfile } from "../../src/profiles/built-in.js";
import { type EnvelopeEvent, renderBody } from "../../src/profiles/envelope.js";
import type { Profile } from "../../src/profiles/profile.js";
import { signingKey } from "../../src/profiles/secret.js";
import { type Message, prepareKey, signedHeaders } from "../../src/profiles/sign.js";
import type { ProfileName } from "./manual-verifiers.js";

export const PROFILE_NAMES: ProfileName[] = ["standard", "suparse", "pdfscribe", "plainterms"];

export const SAMPLE_EVENT: EnvelopeEvent = {
  id: "evt-1",
  type: "invoice.paid",
  createdAt: Date.parse("2026-10-15T12:30:00.000Z"),
  tenantId: "acme",
  resourceId: "inv-7",
  data: Buffer.from('{"payer": "Müller 請求書 🧾", "total": 1.10}'),
  builtIn: false,
};

/** The sample event as the server's own signer would send it now. */
export function signedRequest(
  named: string | Profile,
  secrets: string[],
  changes: Partial<Message> = {},
) {
  const profile = resolveProfile(named);
  const message = {
    eventId: SAMPLE_EVENT.id,
    eventType: SAMPLE_EVENT.type,
    deliveryId: "dlv-1",
    tenantId: SAMPLE_EVENT.tenantId,
    endpointId: "ep-1",
    timestamp: Math.floor(Date.now() / 1000),
    keyVersion: 1,
    body: renderBody(profile, SAMPLE_EVENT),
    ...changes,
  };
  const keys = secrets.map((secret) => prepareKey(signingKey(profile, secret)));
  const list = signedHeaders(profile, message, keys);
  const headers: Record<string, string> = {};
  for (let at = 0; at < list.length; at += 2) headers[String(list[at])] = String(list[at + 1]);
  return { headers, body: message.body };
}
