import { describe, expect, it, vi } from "vitest";
import { DAY, HOUR } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { judges } from "../support/manual-verifiers.js";
import { hang, startReceiver } from "../support/receiver.js";
import { startService, startServiceOnManualClock } from "../support/service.js";

const PUBLIC_URL = "https://example.com/hooks";

describe("saving an endpoint", () => {
  it("shows the secret once, and never a header's value", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const { secret, path, ...shown } = await tenant.addEndpoint({
      url: ` ${PUBLIC_URL}\r\n`,
      headers: { Authorization: "Bearer receiver-token" },
    });

    expect(secret).toMatch(/^whsec_[A-Za-z\d+/]{43}=$/);
    expect(shown).toMatchObject({
      url: PUBLIC_URL,
      profile: "standard",
      event_types: ["*"],
      headers: { Authorization: "********" },
      enabled: true,
      key_version: 1,
      timeout_seconds: 20,
      secret_set_at: expect.any(String),
    });
    expect(await api.ok("GET", path)).toEqual(shown);
    expect(await api.all(`${tenant.path}/endpoints`)).toEqual([shown]);
  });

  it("refuses what is wrong, naming the field, and stores nothing", async () => {
    const { api } = await startService({ trust: [] });
    const tenant = await api.newTenant();
    const managed = ["content-TYPE", "User-Agent", "Host", "Expect", "Transfer-Encoding", "TE"];
    const families = ["Webhook-Anything", "x-suparse-team", "PDFSCRIBE-Event-ID"];
    const eleven = Object.fromEntries(Array.from({ length: 11 }, (_, index) => [`H${index}`, "v"]));
    const faults: [object, RegExp][] = [
      [{ url: "http://127.0.0.1:3000/hooks" }, /--trust-destination/],
      [{ url: "https://localhost/" }, /--trust-destination/],
      [{ url: "https://2130706433/" }, /--trust-destination/],
      [{ url: "https://user:hunter2@example.com/" }, /^(?!.*hunter2).*(credentials|password)/],
      [{ url: "example.com/hooks" }, /url|URL/],
      [{ url: `${PUBLIC_URL}?`, profile: "pdfscribe" }, /query/],
      [{ url: "https://example.com:8443/", profile: "pdfscribe" }, /443/],
      [{ profile: "stripe" }, /^profile must be one of standard/],
      [{ event_types: [] }, /^event_types must be/],
      [{ event_types: ["*.completed"] }, /^event_types\[0\] must be/],
      [{ secret: `whsec_${"A".repeat(42)}!=` }, /^secret is not valid/],
      [{ secret: null }, /always signs/],
      [{ retry_schedule: [0.05] }, /^retry_schedule\[0\] must be from 0.1/],
      [{ retry_schedule: Array(21).fill(1) }, /^retry_schedule must be/],
      [{ timeout_seconds: 61 }, /^timeout_seconds must be from 1 to 60/],
      [{ filters: { ingest_sources: ["fax"] } }, /^filters.ingest_sources\[0\] must be one of/],
      [{ headers: eleven }, /^headers must be an object of at most 10/],
      [{ headers: { "X-Count": 1 } }, /^headers.X-Count must be a string/],
      [{ headers: { "X-A": "1", "x-a": "2" } }, /letter case/],
      [{ headers: { "X-A": "1\r\nX-B: 2" } }, /^headers.X-A must be one line/],
      [{ headers: { "X-A": "請求書" } }, /^headers.X-A must be one line/],
      [{ headers: { "X A": "1" } }, /^headers has a name/],
      ...[...managed, ...families].map((name): [object, RegExp] => [
        { headers: { [name]: "1" } },
        /manages/,
      ]),
    ];
    for (const [fault, message] of faults) {
      const refusal = await api.refused("POST", `${tenant.path}/endpoints`, {
        url: PUBLIC_URL,
        ...fault,
      });
      expect(refusal).toMatchObject({ status: 422, message: expect.stringMatching(message) });
    }
    expect(await api.all(`${tenant.path}/endpoints`)).toEqual([]);
  });

  it("stops at 100 for a tenant, also when calls race", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const add = () => api.call("POST", `${tenant.path}/endpoints`, { url: PUBLIC_URL });
    for (let count = 0; count < 95; count++) await add();
    const answers = await Promise.all(Array.from({ length: 10 }, add));

    expect(answers.filter(({ body }) => body.error?.code === "too_many_endpoints")).toHaveLength(5);
    expect(await api.all(`${tenant.path}/endpoints?limit=30`)).toHaveLength(100);
  });

  it("commits once for each of many calls at once, with no retries", async () => {
    const { api, server } = await startService();
    const tenant = await api.newTenant();
    const change = vi.spyOn(server.services.directory, "change");
    await Promise.all(Array.from({ length: 20 }, () => tenant.addEndpoint({ url: PUBLIC_URL })));
    expect(change).toHaveBeenCalledTimes(20);
  });

  it("by PUT can be run twice, and keeps the imported secret and key version", async () => {
    const { api } = await startService();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    const path = `${tenant.path}/endpoints/ep_1`;
    const secret = "A".repeat(43);
    const imported = {
      url: receiver.url,
      profile: "pdfscribe",
      secret: ` ${secret}\n`,
      key_version: 7,
    };
    const first = await api.call("PUT", path, imported);
    const second = await api.call("PUT", path, imported);

    expect(first).toMatchObject({ status: 201, body: { id: "ep_1", secret, key_version: 7 } });
    expect(second.status).toBe(200);
    expect({ ...second.body, secret }).toEqual(first.body);
    expect(second.text).not.toContain(secret);
    await api.ok("POST", `${path}/test`);
    const request = await receiver.nth(1);
    expect(request.headers["pdfscribe-key-version"]).toBe("7");
    expect(() => judges.pdfscribe(request, secret)).not.toThrow();
    expect(
      (await api.refused("PUT", path, { url: receiver.url, profile: "standard" })).status,
    ).toBe(422);
  });
});

describe("an endpoint", () => {
  it("gets the types that it subscribes to, and no past events", async () => {
    const { api } = await startService();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    await tenant.publish({}, "invoice.paid");
    await tenant.addEndpoint({ url: receiver.url, event_types: ["invoice.*", "order.made"] });
    const types = [
      "invoice.paid",
      "invoice.line.added",
      "order.made",
      "invoice",
      "invoices.paid",
      "order.made.late",
    ];
    const counts = [];
    for (const type of types) counts.push((await tenant.publish({}, type)).deliveries);

    expect(counts).toEqual([1, 1, 1, 0, 0, 0]);
    expect(await tenant.deliveries()).toHaveLength(3);
  });

  it("keeps its headers through a PATCH that omits or masks them, and loses them to {}", async () => {
    const { api } = await startService();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    const { path } = await tenant.addEndpoint({
      url: receiver.url,
      headers: { "X-Team": "finance" },
    });
    const edits = [
      { name: "Books" },
      { headers: { "X-Team": "********", "X-New": "1" } },
      { headers: {} },
    ];
    const seen = [];
    for (const edit of edits) {
      await api.ok("PATCH", path, edit);
      await tenant.publish();
      const { headers } = await receiver.nth(seen.length + 1);
      seen.push([headers["x-team"], headers["x-new"]]);
    }
    expect(seen).toEqual([
      ["finance", undefined],
      ["finance", "1"],
      [undefined, undefined],
    ]);
    expect((await api.refused("PATCH", path, { secret: "x" })).message).toMatch(/rotate-secret/);
  });

  it.each([
    ["disabled", "PATCH", { enabled: false }],
    ["deleted", "DELETE", undefined],
  ])(
    "that is %s has its backlog cancelled at once, but an attempt in flight counts",
    async (_, method, body) => {
      const { api } = await startService();
      const receiver = await startReceiver(hang);
      const tenant = await api.newTenant();
      const { path, id } = await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
      await tenant.publishMany(700);
      await receiver.nth(16);

      await api.ok(method, path, body);
      expect(await tenant.deliveries({ status: "pending" })).toEqual([]);
      const cancelled = await tenant.deliveries({ status: "cancelled", endpoint_id: id });
      expect(cancelled).toHaveLength(700);
      expect(cancelled[0]).toMatchObject({
        next_attempt_at: null,
        finished_at: expect.any(String),
      });
      expect((await tenant.publish()).deliveries).toBe(0);

      for (const [index, { response }] of receiver.requests.entries())
        response.writeHead(index ? 500 : 200).end();
      const answered = await eventually(async () => {
        const attempted = (await tenant.deliveries()).filter(
          ({ attempt_count }) => attempt_count === 1,
        );
        expect(attempted).toHaveLength(16);
        return attempted.map(({ status }) => status).sort();
      });
      expect(answered).toEqual([...Array(15).fill("cancelled"), "succeeded"]);
      expect(receiver.requests).toHaveLength(16);
    },
  );

  it("that is enabled again sends only new events", async () => {
    const { api, clock } = await startServiceOnManualClock();
    const receiver = await startReceiver(() => 500);
    const tenant = await api.newTenant();
    const { path } = await tenant.addEndpoint({ url: receiver.url });
    const old = await tenant.publish();
    await tenant.untilDelivery(old.id, { attempt_count: 1 });
    await api.ok("PATCH", path, { enabled: false });
    await api.ok("PATCH", path, { enabled: true });
    receiver.respond = () => 204;
    clock.advance(DAY);

    await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
    const { attempts } = await tenant.untilDelivery(old.id, {
      status: "cancelled",
      last_status_code: 500,
    });
    expect(attempts).toHaveLength(1);
    expect(receiver.requests).toHaveLength(2);
  });

  it.each([
    ["standard", "succeeded"],
    ["pdfscribe", "succeeded"],
    ["plainterms", "succeeded"],
    ["suparse", "cancelled"],
  ])(
    "with the %s profile and a new URL ends its pending delivery as %s",
    async (profile, status) => {
      const { api, clock } = await startServiceOnManualClock();
      const [broken, mended] = [await startReceiver(() => 500), await startReceiver()];
      const tenant = await api.newTenant();
      const { path } = await tenant.addEndpoint({ url: broken.url, profile, event_types: ["*"] });
      const { id } = await tenant.publish();
      await tenant.untilDelivery(id, { attempt_count: 1 });
      await api.ok("PATCH", path, { url: broken.url, name: "The same URL cancels nothing" });
      await tenant.untilDelivery(id, { status: "pending" });

      await api.ok("PATCH", path, { url: mended.url });
      clock.advance(HOUR);
      await tenant.untilDelivery(id, { status });
      expect(mended.requests).toHaveLength(status === "succeeded" ? 1 : 0);
    },
  );
});

describe("a test send", () => {
  it.each([
    ["standard", "endpoint.test"],
    ["suparse", "endpoint.test"],
    ["pdfscribe", "webhook.test"],
    ["plainterms", "endpoint.test"],
  ] as const)(
    "in %s is a signed %s, whatever the endpoint subscribes to",
    async (profile, type) => {
      const { api } = await startService();
      const receiver = await startReceiver();
      const tenant = await api.newTenant();
      await tenant.addEndpoint({ url: receiver.url });
      const { path, secret } = await tenant.addEndpoint({
        url: receiver.url,
        profile,
        event_types: ["no"],
      });
      const { delivery_id } = await api.ok("POST", `${path}/test`);
      const request = await receiver.nth(1);

      expect(() => judges[profile](request, secret)).not.toThrow();
      expect(request.json.type ?? request.json.event).toBe(type);
      expect(await tenant.deliveries()).toMatchObject([{ id: delivery_id, event_type: type }]);
    },
  );

  it("is made once, is never redelivered or recovered, and needs an enabled endpoint", async () => {
    const { api } = await startService();
    const receiver = await startReceiver(() => 500);
    const tenant = await api.newTenant();
    const { path } = await tenant.addEndpoint({ url: receiver.url });
    const { delivery_id } = await api.ok("POST", `${path}/test`);
    await tenant.untilNonePending();

    expect(await tenant.delivery(delivery_id)).toMatchObject({
      status: "failed",
      attempt_count: 1,
    });
    const redelivery = await api.refused(
      "POST",
      `${tenant.path}/deliveries/${delivery_id}/redeliver`,
    );
    expect(redelivery).toMatchObject({ status: 409, code: "test_not_redeliverable" });
    expect(await api.ok("POST", `${path}/recover`, { since: "2000-01-01" })).toEqual({
      deliveries: 0,
    });
    await api.ok("PATCH", path, { enabled: false });
    expect(await api.refused("POST", `${path}/test`)).toMatchObject({
      status: 409,
      code: "endpoint_disabled",
    });
  });
});
