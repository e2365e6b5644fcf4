import { describe, expect, it } from "vitest";
import { HOUR, isoTime } from "../../src/base/clock.js";
import { ManualClock } from "../support/manual-clock.js";
import { judges } from "../support/manual-verifiers.js";
import { hang, type Responder, startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

const asDataSays: Responder = ({ json: { data }, response }) =>
  void response
    .writeHead(data.status ?? 200)
    .end(data.status && '{"why":"Z\\u00fcrich is closed"}');

async function setUp(respond = asDataSays, clock = new ManualClock()) {
  const { api } = await startService({ clock });
  const receiver = await startReceiver(respond);
  const tenant = await api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, retry_schedule: [] });
  const eventsFound = async (filters: Record<string, string>) =>
    (await tenant.deliveries(filters)).map(({ event_id }) => event_id);
  const redeliver = (id: string) => api.call("POST", `${tenant.path}/deliveries/${id}/redeliver`);
  const recover = async (period: object = { since: "2000-01-01" }) =>
    (await api.ok("POST", `${endpoint.path}/recover`, period)).deliveries;
  return { api, clock, receiver, tenant, endpoint, eventsFound, redeliver, recover };
}

describe("the list of deliveries", () => {
  it("is narrowed by each filter", async () => {
    const { tenant, clock, receiver, endpoint, eventsFound } = await setUp();
    const early = (await tenant.publish({}, "order.made")).id;
    await tenant.untilNonePending();
    clock.advance(HOUR);
    const other = await tenant.addEndpoint({ url: receiver.url, event_types: ["invoice.*"] });
    const late = (await tenant.publish({ status: 500 })).id;
    await tenant.untilDelivery(late, { attempt_count: 1 });
    await expect.poll(() => eventsFound({ status: "failed" }), { timeout: 60_000 }).toEqual([late]);
    const now = isoTime(clock.now());
    const nowInParis = isoTime(clock.now() + HOUR).replace("Z", "+01:00");

    expect(await eventsFound({})).toEqual([late, late, early]);
    expect(await eventsFound({ status: "succeeded" })).toEqual([early]);
    expect(await eventsFound({ status: "pending" })).toEqual([late]);
    expect(await eventsFound({ endpoint_id: endpoint.id })).toEqual([late, early]);
    expect(await eventsFound({ endpoint_id: other.id, status: "failed" })).toEqual([]);
    expect(await eventsFound({ event_id: early.toUpperCase() })).toEqual([early]);
    expect(await eventsFound({ event_type: "order.made" })).toEqual([early]);
    expect(await eventsFound({ since: now })).toEqual([late, late]);
    expect(await eventsFound({ until: nowInParis })).toEqual([early]);
  });

  it("shows each delivery once while they finish during the paging", async () => {
    const { api, tenant, receiver } = await setUp(hang);
    const published = await tenant.publishMany(300);
    await receiver.nth(16);
    receiver.respond = () => 204;
    for (const { response } of receiver.requests) response.end();
    const listed = await api.all(`${tenant.path}/deliveries?limit=7`);
    expect(listed.map(({ event_id }) => event_id)).toEqual(published.reverse());
  });
});

describe("a search", () => {
  it("finds text in ids, payloads, answers and errors, however JSON escaped it", async () => {
    const { api, tenant, eventsFound } = await setUp();
    const publish = async (data: string) =>
      (await api.ok("POST", `${tenant.path}/events`, `{"type":"a","data":${data}}`)).id;
    const plain = await publish('{"vendor":"Müller","off":"100%_"}');
    const escaped = await publish('{"vendor":"M\\u00FCller \\ud83e\\uddfe \\"3\\/4\\""}');
    const answered = await publish('{"status":400}');
    const breaking = await startReceiver(({ response }) => void response.destroy());
    await tenant.addEndpoint({ url: breaking.url, event_types: ["broken"] });
    const broken = (await tenant.publish({}, "broken")).id;
    const { attempts } = await tenant.untilDelivery(broken, { attempt_count: 1 });
    await tenant.untilDelivery(answered, { status: "failed" });

    expect(await eventsFound({ q: "Müller" })).toEqual([escaped, plain]);
    expect(await eventsFound({ q: " MÜLLER " })).toEqual([escaped, plain]);
    expect(await eventsFound({ q: '🧾 "3/4"' })).toEqual([escaped]);
    expect(await eventsFound({ q: "%_" })).toEqual([plain]);
    expect(await eventsFound({ q: plain })).toEqual([plain]);
    expect(await eventsFound({ q: "zürich" })).toEqual([answered]);
    expect(await eventsFound({ q: attempts[0].error_message })).toEqual([broken]);
    expect(await eventsFound({ q: "Müller", status: "failed" })).toEqual([]);
    expect(await eventsFound({ q: "\u0000" })).toEqual([]);
  });

  it("stops when its time is up, and says where to go on", async () => {
    let step = 0;
    const clock = new (class extends ManualClock {
      elapsed = 0;
      override now() {
        this.elapsed += step;
        return super.now() + this.elapsed;
      }
    })();
    const { api, tenant, eventsFound } = await setUp(asDataSays, clock);
    const ids = await tenant.publishMany(450, (index) => ({
      mark: index % 200 ? "hay" : "needle",
    }));
    await tenant.untilNonePending();
    step = 1000;

    const page = await api.ok("GET", `${tenant.path}/deliveries?q=needle`);
    expect(page).toMatchObject({
      searched_until: expect.any(String),
      next_cursor: expect.any(String),
    });
    expect(page.data.map(({ event_id }) => event_id)).toEqual([ids[400]]);
    expect(await eventsFound({ q: "needle" })).toEqual([ids[400], ids[200], ids[0]]);
    expect(await eventsFound({ q: "hay", limit: "50" })).toHaveLength(447);
  });
});

describe("a redelivery", () => {
  it("has a new id, the same event id and body, and the endpoint's current settings", async () => {
    const { api, tenant, receiver, endpoint, redeliver } = await setUp(() => 500);
    const mended = await startReceiver();
    const first = await tenant.untilDelivery((await tenant.publish()).id, { status: "failed" });
    await api.ok("PATCH", endpoint.path, { url: mended.url, headers: { "X-New": "1" } });
    const { secret } = await api.ok("POST", `${endpoint.path}/rotate-secret`, {
      overlap_seconds: 0,
    });

    const { status, body } = await redeliver(first.id);
    const request = await mended.nth(1);
    expect(status).toBe(202);
    expect(body).toMatchObject({ event_id: first.event_id, status: "pending", attempt_count: 0 });
    expect(body.id).not.toBe(first.id);
    expect(request.body).toEqual(receiver.requests[0]?.body);
    expect(request.headers["x-new"]).toBe("1");
    expect(() => judges.standard(request, secret)).not.toThrow();
    expect((await tenant.delivery(first.id)).status).toBe("failed");
  });

  it("needs a finished delivery, an enabled endpoint, and its own tenant", async () => {
    const { api, tenant, endpoint, redeliver } = await setUp(hang);
    const { id } = await tenant.untilDelivery((await tenant.publish()).id, {});
    const refusal = async () => (await redeliver(id)).body.error.code;

    expect(await refusal()).toBe("delivery_pending");
    await api.ok("PATCH", endpoint.path, { enabled: false });
    expect(await refusal()).toBe("endpoint_disabled");
    await api.ok("DELETE", endpoint.path);
    expect(await refusal()).toBe("endpoint_deleted");
    expect((await tenant.delivery(id)).endpoint_id).toBe(endpoint.id);
    const other = await api.newTenant();
    expect((await api.refused("GET", `${other.path}/deliveries/${id}`)).status).toBe(404);
    expect((await api.refused("POST", `${other.path}/deliveries/${id}/redeliver`)).status).toBe(
      404,
    );
  });

  it("has a budget of 20, also when calls race", async () => {
    const { tenant, redeliver } = await setUp();
    const { id } = await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
    const answers = await Promise.all(Array.from({ length: 25 }, () => redeliver(id)));
    const refusals = answers.filter(({ status }) => status !== 202);

    expect(refusals).toMatchObject(
      Array(5).fill({ status: 429, body: { error: { code: "replay_budget_exhausted" } } }),
    );
    expect(await tenant.deliveries()).toHaveLength(21);
  });
});

describe("recover", () => {
  it("sends the period's failed and cancelled events, and only those", async () => {
    const { api, tenant, clock, receiver, endpoint, recover } = await setUp();
    const settle = async (data: object, expected: object) => {
      const { id } = await tenant.publish(data);
      await tenant.untilDelivery(id, expected);
      clock.advance(1000);
      return id;
    };
    await settle({ status: 500 }, { status: "failed" });
    const since = isoTime(clock.now());
    await settle({}, { status: "succeeded" });
    const failed = await settle({ status: 500 }, { status: "failed" });
    await api.ok("PATCH", endpoint.path, { retry_schedule: [3600] });
    const cancelled = await settle({ status: 500 }, { attempt_count: 1 });
    await api.ok("PATCH", endpoint.path, { enabled: false });
    expect((await api.refused("POST", `${endpoint.path}/recover`, { since })).status).toBe(409);
    await api.ok("PATCH", endpoint.path, { enabled: true });
    await settle({ status: 500 }, { attempt_count: 1 });
    const until = isoTime(clock.now());
    await api.ok("PATCH", endpoint.path, { retry_schedule: [] });
    await settle({ status: 500 }, { status: "failed" });

    receiver.respond = () => 204;
    const before = receiver.requests.length;
    expect(await recover({ since, until })).toBe(2);
    await receiver.nth(before + 2);
    expect(
      receiver.requests
        .slice(before)
        .map(({ json }) => json.id)
        .sort(),
    ).toEqual([failed, cancelled]);
    expect(await recover({ since, until })).toBe(0);
  });

  it("sends each event once, however many calls race or deliveries of it have failed", async () => {
    const { tenant, receiver, recover } = await setUp(() => 500);
    const published = await tenant.publishMany(600);
    await tenant.untilNonePending();
    expect(await recover()).toBe(600);
    await tenant.untilNonePending();

    receiver.respond = () => 204;
    const counts = await Promise.all([recover(), recover(), recover()]);
    await tenant.untilNonePending();
    expect(counts.reduce((sum, count) => sum + count)).toBe(600);
    expect(
      receiver.requests
        .slice(1200)
        .map(({ json }) => json.id)
        .sort(),
    ).toEqual(published);
  });
});
