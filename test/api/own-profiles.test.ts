import { verify as verifyAsGitHub } from "@octokit/webhooks-methods";
import Stripe from "stripe";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/base/clock.js";
import { Waybill } from "../../src/client/index.js";
import { readProfileFiles } from "../../src/endpoints/profile-files.js";
import { BUILT_IN_PROFILES } from "../../src/profiles/built-in.js";
import { readProfile, verify } from "../../src/receiver/index.js";
import { eventually } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { GITHUB_FILE, profileFile, STRIPE_FILE, stripeWith } from "../support/profile-files.js";
import { type Received, startReceiver } from "../support/receiver.js";
import { type ServiceOptions, startService } from "../support/service.js";

const DATA = '{"id": "in_1", "object":"invoice", "total": 1.10, "payer": "Müller \\u00e9 🧾"}';

const edited = (changes: Record<string, unknown>) => ({
  profiles: readProfileFiles([profileFile(stripeWith(changes))]),
});

async function setUp(definition: object, options: ServiceOptions = {}) {
  const service = await startService({
    profiles: readProfileFiles([STRIPE_FILE, GITHUB_FILE]),
    ...options,
  });
  const { api } = service;
  const receiver = await startReceiver();
  const tenant = await api.newTenant("79929171");
  const endpoint = await api.ok("PUT", `${tenant.path}/endpoints/292430182`, {
    url: receiver.url,
    ...definition,
  });
  const path = `${tenant.path}/endpoints/${endpoint.id}`;
  async function send(type = "invoice.paid") {
    const count = receiver.requests.length;
    const { id } = await api.ok(
      "POST",
      `${tenant.path}/events`,
      `{"type":"${type}","data":${DATA}}`,
    );
    const request = await receiver.nth(count + 1);
    await tenant.untilNonePending();
    return { id, request };
  }
  return { service, api, receiver, tenant, path, secret: endpoint.secret, send };
}

it("clearing a secret also ends the overlap of the one before it", async () => {
  const { api, path, send } = await setUp({ profile: "stripe" }, edited({ allowsUnsigned: true }));
  await api.ok("POST", `${path}/rotate-secret`, { overlap_seconds: 3600 });
  await api.ok("DELETE", `${path}/secret`);
  expect((await send()).request.headers).not.toHaveProperty("stripe-signature");
});

const asStripe = ({ body, headers }: Received, secret: string) =>
  Stripe.webhooks.constructEvent(body, `${headers["stripe-signature"]}`, secret);

describe("the Stripe example", () => {
  it("passes Stripe's own verifier, with Stripe's body and headers", async () => {
    const { send, secret } = await setUp({ profile: "stripe" });
    const { id, request } = await send();
    const { created } = asStripe(request, secret);

    expect(Math.abs(created - Date.now() / 1000)).toBeLessThan(300);
    expect(`${request.body}`).toBe(
      `{"id":"${id}","object":"event","api_version":"2025-05-28.basil","created":${created},"data":{"object":${DATA}},"livemode":true,"pending_webhooks":1,"request":{"id":null,"idempotency_key":null},"type":"invoice.paid"}`,
    );
    const { host, connection, "content-length": length, ...headers } = request.headers;
    expect(headers).toEqual({
      "cache-control": "no-cache",
      "content-type": "application/json; charset=utf-8",
      "stripe-signature": expect.stringMatching(/^t=\d{10},v1=[0-9a-f]{64}$/),
      "user-agent": "Stripe/1.0 (+https://stripe.com/docs/webhooks)",
    });
    expect(() => asStripe(request, `${secret}0`)).toThrow("No signatures found");
    expect(verify({ profile: readProfile(STRIPE_FILE), secret, ...request })).toStrictEqual({
      id,
      type: "invoice.paid",
      payload: request.json,
    });
  });

  it("takes a customer's existing secret, and signs with both during a rotation", async () => {
    const secret = "whsec_ExistingCustomerSecret0123456789";
    const { api, path, send } = await setUp({ profile: "stripe", secret });
    const rotated = await api.ok("POST", `${path}/rotate-secret`);
    const { id, request } = await send();
    for (const each of [secret, rotated.secret]) expect(asStripe(request, each).id).toBe(id);
  });
});

describe("the GitHub example", () => {
  it("passes GitHub's own verifier, with the data as the body and GitHub's headers", async () => {
    const secret = "a customer's phrase";
    const { send } = await setUp({ profile: "github", secret });
    const { id, request } = await send("issues");
    const signature = `${request.headers["x-hub-signature-256"]}`;

    expect(`${request.body}`).toBe(DATA);
    expect(await verifyAsGitHub(secret, DATA, signature)).toBe(true);
    expect(await verifyAsGitHub("another", DATA, signature)).toBe(false);
    const { host, connection, "content-length": length, ...headers } = request.headers;
    expect(headers).toEqual({
      "content-type": "application/json",
      "user-agent": expect.stringMatching(/^GitHub-Hookshot\//),
      "x-github-delivery": id,
      "x-github-event": "issues",
      "x-github-hook-id": "292430182",
      "x-github-hook-installation-target-id": "79929171",
      "x-github-hook-installation-target-type": "organization",
      "x-hub-signature-256": expect.stringMatching(/^sha256=[0-9a-f]{64}$/),
    });
    expect(verify({ profile: readProfile(GITHUB_FILE), secret, ...request })).toEqual({
      id,
      type: "issues",
      payload: request.json,
      unverified: ["id", "type"],
    });
  });

  it("is tested with a ping, which the kit verifies with the profile that the API gives", async () => {
    const { api, tenant, path, receiver, secret } = await setUp({ profile: "github" });
    await api.ok("POST", `${path}/test`);
    const { key } = await tenant.newKey("reader");
    const profile = await new Waybill({ url: api.url, key }).profiles.get("github");
    expect(profile).toEqual(readProfile(GITHUB_FILE));
    expect(verify({ profile, secret, ...(await receiver.nth(1)) }).type).toBe("ping");
  });
});

describe("a stored profile", () => {
  it("keeps its headers from its own endpoints only", async () => {
    const { api, tenant, path, receiver } = await setUp({ profile: "github" });
    const headers = { "X-GitHub-Event": "forged" };
    expect(await api.refused("PATCH", path, { headers })).toMatchObject({ status: 422 });
    await tenant.addEndpoint({ url: receiver.url, headers });
  });

  it("goes on working when a later start lacks its file", async () => {
    const { service, api, send, secret } = await setUp({ profile: "stripe" });
    await service.restart({ profiles: [] });
    const { id, request } = await send();
    expect(asStripe(request, secret).id).toBe(id);
    const own = (await api.all("/profiles")).filter((profile) => !profile.built_in);
    expect(own.map(({ name }) => name)).toEqual(["github", "stripe"]);
  });

  it("takes an edit that alters no body, even of a header that an endpoint has set", async () => {
    const { service, send } = await setUp({ profile: "stripe", headers: { "X-Type": "mine" } });
    await service.restart(edited({ "headers.X-Type": "{event_type}", "secret.minLength": 8 }));
    expect((await send()).request.headers["x-type"]).toBe("invoice.paid");
  });

  it("refuses an edit that its endpoints cannot take, and stays as it was", async () => {
    const { service, api } = await setUp({ profile: "stripe" });
    for (const [changes, field] of [
      [{ "envelope.members.livemode": false }, "envelope"],
      [{ "secret.key": "decoded" }, "secret.key"],
      [{ "secret.minLength": 20 }, "secret.minLength"],
      [{ urlRules: { port: 443 } }, "urlRules"],
    ] as const) {
      await expect(service.restart(edited(changes))).rejects.toThrow(`"stripe" changes ${field},`);
    }
    await service.restart({ profiles: [] });
    expect(await api.ok("GET", "/profiles/stripe")).toEqual(readProfile(STRIPE_FILE));
  });

  it("keeps its envelope until a deleted endpoint's history is gone", async () => {
    const clock = new ManualClock();
    const { service, api, tenant, path, send } = await setUp({ profile: "stripe" }, { clock });
    const { id, request } = await send();
    await api.ok("DELETE", path);
    const change = edited({ "envelope.members.livemode": false });
    await expect(service.restart(change)).rejects.toThrow("changes envelope");

    await service.restart({ profiles: [] });
    expect(JSON.stringify(await tenant.untilDelivery(id, {}))).toContain(
      JSON.stringify(`${request.body}`),
    );
    expect(await api.refused("DELETE", "/profiles/stripe")).toMatchObject({
      code: "profile_in_use",
    });
    await eventually(async () => {
      clock.advance(31 * DAY);
      expect(await tenant.deliveries()).toEqual([]);
    });
    await service.restart(change);
    expect((await api.ok("GET", "/profiles/stripe")).envelope.members.livemode).toBe(false);
  });

  it("can be deleted by the operator if nothing uses it", async () => {
    const { api, tenant, receiver } = await setUp({ profile: "stripe" });
    expect(
      await (await tenant.newKey("admin")).refused("DELETE", "/profiles/github"),
    ).toMatchObject({ status: 403 });
    await api.ok("DELETE", "/profiles/github");
    await expect(tenant.addEndpoint({ url: receiver.url, profile: "github" })).rejects.toThrow(
      "plainterms, stripe.",
    );
    expect(await api.refused("DELETE", "/profiles/github")).toMatchObject({ status: 404 });
    expect(await api.refused("DELETE", "/profiles/standard")).toMatchObject({ status: 409 });
  });
});

it("refuses two files with one name, and an envelope that a flattened event would collide with", () => {
  expect(() => readProfileFiles([STRIPE_FILE, profileFile(stripeWith())])).toThrow("Rename one");
  const flat = { ...BUILT_IN_PROFILES.get("plainterms"), name: "flat" };
  expect(readProfileFiles([profileFile(flat)])).toEqual([flat]);
  const members = { document_id: "{resource_id}", ...flat.envelope?.members };
  const colliding = profileFile({ ...flat, envelope: { ...flat.envelope, members } });
  expect(() => readProfileFiles([colliding])).toThrow("envelope.members.document_id is also");
});
