import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { SAMPLE_EVENT, signedRequest } from "../../test/support/signed-requests.js";
import { resolveProfile } from "./built-in.js";
import type { Profile } from "./profile.js";
import { verify } from "./verify.js";

const secret = "a secret of some length";
const hex = (text: string) => createHmac("sha256", secret).update(text).digest("hex");

test("a profile can have no envelope and no time, with the id and type in unsigned headers", () => {
  const profile: Profile = {
    ...resolveProfile("plainterms"),
    signedText: "{body}",
    signature: {
      header: "X-Hub-Signature-256",
      separator: ",",
      prefix: "sha256=",
      encoding: "hex",
    },
    headers: { "X-GitHub-Delivery": "{event_id}", "X-GitHub-Event": "{event_type}" },
    envelope: null,
  };
  const request = signedRequest(profile, [secret]);
  expect(request).toEqual({
    body: SAMPLE_EVENT.data,
    headers: {
      "X-GitHub-Delivery": "evt-1",
      "X-GitHub-Event": "invoice.paid",
      "X-Hub-Signature-256": `sha256=${hex(`${SAMPLE_EVENT.data}`)}`,
    },
  });
  const event = verify({ profile, secret, ...request, now: 0 });
  expect(event).toMatchObject({ id: "evt-1", type: "invoice.paid", unverified: ["id", "type"] });
});

test("a profile can nest the data, give the time in seconds and have a single header", () => {
  const members = {
    id: "{event_id}",
    object: "event",
    created: "{created_at_seconds}",
    data: { object: "{data}" },
    type: "{event_type}",
  };
  const base = resolveProfile("plainterms");
  const signature = { ...base.signature, header: "Stripe-Signature" };
  const profile: Profile = { ...base, signature, headers: {}, envelope: { members } };
  const request = signedRequest(profile, [secret], { timestamp: 17 });
  const body = `{"id":"evt-1","object":"event","created":1792067400,"data":{"object":${SAMPLE_EVENT.data}},"type":"invoice.paid"}`;
  expect(request.body.toString()).toBe(body);
  expect(request.headers).toEqual({ "Stripe-Signature": `t=17,v1=${hex(`17.${body}`)}` });
  expect(verify({ profile, secret, ...request, now: 17_000 })).toStrictEqual({
    id: "evt-1",
    type: "invoice.paid",
    payload: JSON.parse(body),
  });
});
