// Receivers written from each vendor's description. They share no code with src/, so they can judge it.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { Webhook as StandardWebhook } from "standardwebhooks";
import { Webhook as SvixWebhook } from "svix";

export type ProfileName = "standard" | "suparse" | "pdfscribe" | "plainterms";

export interface JudgedRequest {
  headers: Record<string, string | string[] | undefined>;
  body: Buffer;
}

function lowerCased({ headers }: JudgedRequest): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]),
  );
}

function capture(value: string | undefined, form: RegExp): string[] {
  const match = form.exec(value ?? "");
  assert.ok(match, `${value} does not match ${form}`);
  return match.slice(1);
}

function assertFresh(seconds: string | undefined) {
  assert.match(seconds ?? "", /^\d+$/);
  assert.ok(Math.abs(Date.now() / 1000 - Number(seconds)) <= 301, "the timestamp is not fresh");
}

function assertMac(received: string | undefined, key: Buffer | string, head: string, body: Buffer) {
  const signed = Buffer.concat([Buffer.from(head), body]);
  assert.equal(received, createHmac("sha256", key).update(signed).digest("hex"), "wrong signature");
}

function parseWithStrings(body: Buffer, names: string[]) {
  const event = JSON.parse(body.toString());
  for (const name of names) assert.equal(typeof event[name], "string", `${name} is not a string`);
  return event;
}

/** Each throws unless a receiver of that kind would accept the request, by the system clock. */
export const judges: Record<ProfileName, (request: JudgedRequest, secret: string) => void> = {
  standard(request, secret) {
    new StandardWebhook(secret).verify(request.body, lowerCased(request));
    new SvixWebhook(secret).verify(request.body, lowerCased(request));
    parseWithStrings(request.body, ["id", "type", "timestamp"]);
  },

  suparse(request, secret) {
    const headers = lowerCased(request);
    const [encodedKey = ""] = capture(secret, /^whsec_([\w-]{43})$/);
    const [signature] = capture(headers["x-suparse-signature"], /^v1=([0-9a-f]{64})$/);
    const [deliveryId] = capture(headers["x-suparse-delivery-id"], /^(.+)$/);
    const timestamp = headers["x-suparse-timestamp"];
    assertFresh(timestamp);
    const key = Buffer.from(encodedKey, "base64url");
    assertMac(signature, key, `${timestamp}.${deliveryId}.`, request.body);
    const event = parseWithStrings(request.body, ["id", "type", "created_at", "team_id"]);
    assert.equal(event.webhook_version, "1");
  },

  pdfscribe(request, secret) {
    const headers = lowerCased(request);
    const [timestamp, signature] = capture(
      headers["pdfscribe-signature"],
      /^t=(\d+),v1=([0-9a-f]{64})$/,
    );
    const eventId = headers["pdfscribe-event-id"];
    assert.match(headers["pdfscribe-key-version"] ?? "", /^[1-9]\d*$/);
    assert.match(secret, /^[A-Za-z0-9+/]+$/);
    assertFresh(timestamp);
    assertMac(signature, Buffer.from(secret, "base64"), `${eventId}.${timestamp}.`, request.body);
    const event = parseWithStrings(request.body, ["id", "type", "created_at"]);
    assert.equal(event.id, eventId);
    assert.equal(event.version, 1);
    assert.ok("resource_id" in event && "data" in event);
  },

  plainterms(request, secret) {
    const headers = lowerCased(request);
    const [timestamp, signature] = capture(
      headers["webhook-signature"],
      /^t=(\d+),v1=([0-9a-f]{64})$/,
    );
    assert.ok(headers["webhook-id"], "Webhook-Id is missing");
    assertFresh(headers["webhook-timestamp"]);
    assertFresh(timestamp);
    assertMac(signature, secret, `${timestamp}.`, request.body);
    parseWithStrings(request.body, ["event", "timestamp", "organization_id"]);
  },
};
