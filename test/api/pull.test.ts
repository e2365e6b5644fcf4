import { expect, test } from "vitest";
import { DAY, SECOND } from "../../src/base/clock.js";
import { BUILT_IN_EVENT_TYPES } from "../../src/catalogue/built-in.js";
import { type EndpointInput, Waybill } from "../../src/client/index.js";
import { BUILT_IN_PROFILES } from "../../src/profiles/built-in.js";
import { verify } from "../../src/receiver/index.js";
import { sql } from "../../src/store/sql.js";
import { type Api, eventually } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

type Service = Awaited<ReturnType<typeof startService>>;

async function pullEndpoint({ api }: Service, settings: Partial<EndpointInput> = {}) {
  const tenant = await api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: null, event_types: ["*"], ...settings });
  const pull = async (body: object = { wait_seconds: 0 }, through: Api = api) =>
    (await through.ok("POST", `${endpoint.path}/pull`, body)).data;
  const acknowledge = (body: object, through: Api = api) =>
    through.call("POST", `${endpoint.path}/acknowledge`, body);
  return { tenant, endpoint, pull, acknowledge };
}

/** Resolves once a poll has found nothing and waits, which shows as a timer of this length. */
function untilWaiting(clock: ManualClock, waitMs: number) {
  const after = clock.after.bind(clock);
  return new Promise<void>((resolve) => {
    clock.after = (delayMs, action) => {
      if (delayMs === waitMs) resolve();
      return after(delayMs, action);
    };
  });
}

async function setUp(settings?: Partial<EndpointInput>) {
  const clock = new ManualClock();
  const service = await startService({ clock, random: () => 0 });
  return { clock, service, api: service.api, ...(await pullEndpoint(service, settings)) };
}

test("a waiting poll gets the signed request, and its acknowledgment is the attempt", async () => {
  const { clock, tenant, endpoint, pull, acknowledge } = await setUp();
  const waiting = untilWaiting(clock, 20 * SECOND);
  const polled = pull({});
  await waiting;
  const event = await tenant.publish({ payer: "Müller 🧾" });
  const [request] = await polled;
  expect(verify({ profile: "standard", secret: endpoint.secret, ...request })).toMatchObject({
    id: event.id,
    payload: { data: { payer: "Müller 🧾" } },
  });
  expect(JSON.stringify(request)).not.toContain(endpoint.secret);
  expect(await pull()).toEqual([]);

  clock.advance(40);
  const answer = {
    receipt: request.receipt,
    status_code: 200,
    response_body: `${endpoint.secret}!`,
  };
  expect((await acknowledge(answer)).body).toMatchObject({ status: "succeeded" });
  expect((await acknowledge(answer)).body).toMatchObject({ attempt_count: 1 });
  expect((await acknowledge({ ...answer, status_code: 500 })).status).toBe(409);
  expect(await tenant.delivery(request.delivery_id)).toMatchObject({
    request_body: request.body,
    attempts: [{ outcome: "succeeded", duration_ms: 40, response_body: "[redacted]!" }],
  });
});

test("failures follow the schedule and Retry-After, to the end", async () => {
  const { clock, tenant, pull, acknowledge } = await setUp({ retry_schedule: [10, 10] });
  await tenant.publish();
  const [first] = await pull();
  await acknowledge({ receipt: first.receipt, status_code: 429, retry_after: "15" });
  clock.advance(14 * SECOND);
  expect(await pull()).toEqual([]);
  const waiting = untilWaiting(clock, 20 * SECOND);
  const polled = pull({});
  await waiting;
  clock.advance(SECOND);
  const [second] = await polled;
  await acknowledge({
    receipt: second.receipt,
    failure: "connection_failed",
    error_message: "No",
  });
  clock.advance(10 * SECOND);
  const [third] = await pull();
  await acknowledge({ receipt: third.receipt, status_code: 302 });
  expect(await tenant.delivery(first.delivery_id)).toMatchObject({
    status: "failed",
    attempts: [
      { outcome: "http_error", status_code: 429 },
      { outcome: "connection_failed", error_message: "No" },
      { outcome: "redirect" },
    ],
  });
});

test("an unacknowledged request times out, and its receipt cannot end the retry", async () => {
  const { clock, tenant, pull, acknowledge } = await setUp();
  const event = await tenant.publish();
  const [first] = await pull();
  clock.advance(25 * SECOND);
  expect((await tenant.untilDelivery(event.id, { attempt_count: 1 })).attempts).toMatchObject([
    { outcome: "timeout", error_message: "Request timed out", duration_ms: 20 * SECOND },
  ]);
  const [second] = await pull();
  expect(second).toMatchObject({ attempt: 2, body: first.body });
  const late = await acknowledge({ receipt: first.receipt, status_code: 200 });
  expect(late.body.error.code).toBe("receipt_expired");
  expect((await acknowledge({ receipt: second.receipt, status_code: 200 })).status).toBe(200);
});

test("what nobody fetches fails after the schedule's total time, and can be recovered", async () => {
  const { clock, api, tenant, endpoint, pull } = await setUp({ retry_schedule: [60, 40] });
  await tenant.publishMany(600);
  clock.advance(99 * SECOND);
  const later = await tenant.publish();
  expect(await tenant.deliveries({ status: "failed" })).toEqual([]);
  clock.advance(2 * SECOND);
  await eventually(async () => {
    expect(await tenant.deliveries({ status: "pending" })).toMatchObject([{ event_id: later.id }]);
  });
  const [failed] = await tenant.deliveries({ status: "failed" });
  expect((await tenant.delivery(failed.id)).attempts).toMatchObject([
    { outcome: "timeout", error_message: "Nobody fetched the request" },
  ]);
  const since = new Date(clock.now() - DAY);
  expect(await api.ok("POST", `${endpoint.path}/recover`, { since })).toEqual({
    deliveries: 600,
  });
  expect(await pull({ limit: 100 })).toHaveLength(100);
});

test("a restart ends waiting polls, and keeps receipts and waiting deliveries", async () => {
  const { clock, service, tenant, pull, acknowledge } = await setUp();
  await tenant.publish();
  const [request] = await pull();
  const waiting = untilWaiting(clock, 20 * SECOND);
  const polled = pull({});
  await waiting;
  await service.restart();
  expect(await polled).toEqual([]);
  const second = await tenant.publish();
  await service.restart();
  expect(await pull()).toMatchObject([{ event_id: second.id, attempt: 1 }]);
  const { body } = await acknowledge({ receipt: request.receipt, status_code: 204 });
  expect(body).toMatchObject({ status: "succeeded", attempt_count: 1 });
});

test("polls that race share the deliveries", async () => {
  const { tenant, pull } = await setUp();
  const ids = await tenant.publishMany(40);
  const polls = await Promise.all(
    Array.from({ length: 8 }, () => pull({ limit: 10, wait_seconds: 0 })),
  );
  expect(
    polls
      .flat()
      .map((request) => request.event_id)
      .sort(),
  ).toEqual(ids);
});

test("many acknowledgments of 410 disable the endpoint once", async () => {
  const { api, tenant, pull, acknowledge } = await setUp();
  await tenant.publishMany(3);
  for (const { receipt } of await pull()) await acknowledge({ receipt, status_code: 410 });
  expect(await tenant.deliveries({ status: "failed" })).toHaveLength(3);
  const { data } = await api.ok("GET", `${tenant.path}/audit-log`);
  expect(data.filter(({ action }) => action === "endpoint.updated")).toHaveLength(1);
});

test("a clock that is set back holds no new delivery up", async () => {
  const { clock, tenant, pull } = await setUp();
  clock.advance(-DAY);
  await tenant.publish();
  expect(await pull()).toHaveLength(1);
});

test("a 410 disables the endpoint, and deleting one cancels what was fetched", async () => {
  const { clock, service, api, tenant, endpoint, pull, acknowledge } = await setUp();
  await tenant.publishMany(2);
  const [gone, open] = await pull();
  await acknowledge({ receipt: gone.receipt, status_code: 410 });
  expect(await api.refused("POST", `${endpoint.path}/pull`)).toMatchObject({
    code: "endpoint_disabled",
  });
  await api.ok("DELETE", endpoint.path);
  expect(await tenant.delivery(open.delivery_id)).toMatchObject({ status: "cancelled" });
  const { database } = service.server.services;
  await eventually(async () => {
    clock.advance(30 * SECOND);
    expect(await database.read(sql`SELECT id FROM waybill.pending`)).toEqual([]);
  });
});

test.skipIf(!hasPostgres)(
  "the publish, the poll and the acknowledgment may each reach another node",
  async () => {
    const url = await freshDatabase();
    const one = await startNode(url, { role: "api" });
    const other = await startNode(url, { role: "api" });
    await startNode(url, { role: "worker" });
    const { tenant, pull, acknowledge } = await pullEndpoint(one);
    const polled = pull({ wait_seconds: 50 }, other.api);
    const event = await tenant.publish();
    const [request] = await polled;
    await other.stop();
    const { body } = await acknowledge({ receipt: request.receipt, status_code: 200 });
    expect(body).toMatchObject({ event_id: event.id, status: "succeeded", attempt_count: 1 });
  },
);

test("the sender leaves a pull endpoint's backlog alone", async () => {
  const clock = new ManualClock();
  const service = await startService({ clock });
  const receiver = await startReceiver((_, count) => (count === 1 ? 500 : 204));
  const { tenant, pull } = await pullEndpoint(service);
  await tenant.addEndpoint({ url: receiver.url });
  await tenant.publish();
  await service.restart();
  await eventually(() => {
    clock.advance(SECOND);
    expect(receiver.requests).toHaveLength(2);
  });
  expect(await pull()).toMatchObject([{ attempt: 1 }]);
  expect(service.logLines.join()).not.toContain("could not start");
});

test("a pull endpoint is asked for by a null url, stays one, and has no headers", async () => {
  const service = await startService();
  const { api } = service;
  const { tenant, endpoint } = await pullEndpoint(service);
  const pushed = await tenant.addEndpoint({ url: "https://example.com/hooks" });
  expect(endpoint.url).toBeNull();
  expect(await api.refused("POST", `${tenant.path}/endpoints`, {})).toMatchObject({
    status: 422,
    message: expect.stringMatching(/url is required.*null for a pull endpoint/),
  });
  for (const [method, path, body, field] of [
    ["PATCH", pushed.path, { url: null }, "url"],
    ["PUT", pushed.path, { url: null }, "url"],
    ["PATCH", endpoint.path, { url: pushed.url }, "url"],
    ["PATCH", endpoint.path, { headers: { "X-Token": "value" } }, "headers"],
    ["POST", `${endpoint.path}/acknowledge`, { receipt: "x", status_code: 200 }, "receipt"],
    ["POST", `${endpoint.path}/acknowledge`, { receipt: "x" }, "status_code"],
  ] as const) {
    expect(await api.refused(method, path, body)).toMatchObject({ status: 422, field });
  }
  expect((await api.refused("POST", `${pushed.path}/pull`)).code).toBe("not_a_pull_endpoint");
});

test("only an admin fetches, and not after its key is revoked or its connection closed", async () => {
  const clock = new ManualClock();
  const service = await startService({ clock });
  const { api } = service;
  const { tenant, endpoint, pull } = await pullEndpoint(service);
  const reader = await tenant.newKey("reader");
  expect((await reader.refused("POST", `${endpoint.path}/pull`)).status).toBe(403);

  const { id, key } = await api.ok("POST", `${tenant.path}/keys`, { role: "admin" });
  const admin = new Waybill({ url: api.url, key });
  let waiting = untilWaiting(clock, 20 * SECOND);
  const revoked = admin.pull.fetch(tenant.id, endpoint.id).catch((error) => error);
  await waiting;
  waiting = untilWaiting(clock, 20 * SECOND);
  const leaving = new AbortController();
  const operator = new Waybill({ url: api.url, key: api.key });
  const left = operator.pull.fetch(tenant.id, endpoint.id, {}, leaving).catch((error) => error);
  await waiting;
  leaving.abort();
  await left;
  await api.ok("DELETE", `${tenant.path}/keys/${id}`);

  await tenant.publish();
  expect(await revoked).toMatchObject({ status: 401 });
  expect(await pull()).toMatchObject([{ attempt: 1 }]);
});

test.each([...BUILT_IN_PROFILES.keys()])(
  "every example goes out as a test in %s",
  async (profile) => {
    const service = await startService();
    const { endpoint, pull } = await pullEndpoint(service, { profile, event_types: ["none"] });
    for (const type of BUILT_IN_EVENT_TYPES.keys()) {
      await service.api.ok("POST", `${endpoint.path}/test`, { event_type: type });
      const [request] = await pull();
      expect(request).toMatchObject({ test: true, event_type: type });
      const { payload } = verify({ profile, secret: endpoint.secret, ...request });
      const isFlat = profile === "plainterms" && type !== "endpoint.test";
      const data = { test: true, ...(BUILT_IN_EVENT_TYPES.get(type)?.example as object) };
      expect(payload).toMatchObject(isFlat ? data : { data });
    }
    const unknown = await service.api.refused("POST", `${endpoint.path}/test`, {
      event_type: "a.b",
    });
    expect(unknown).toMatchObject({
      status: 422,
      message: expect.stringContaining("task.completed"),
    });
  },
);

test("a test that nobody fetches fails after one attempt's time", async () => {
  const clock = new ManualClock();
  const service = await startService({ clock });
  const { tenant, endpoint } = await pullEndpoint(service);
  const { delivery_id } = await service.api.ok("POST", `${endpoint.path}/test`);
  clock.advance(21 * SECOND);
  await eventually(async () => expect((await tenant.delivery(delivery_id)).status).toBe("failed"));
});

test("a pull endpoint's failed delivery is told to the operator, who may pull too", async () => {
  const { api, tenant, pull, acknowledge } = await setUp({ retry_schedule: [] });
  const operator = new Waybill({ url: api.url, key: api.key });
  await operator.tenants.put("@operator");
  const own = await operator.endpoints.create("@operator", { url: null });
  await tenant.publish();
  const [request] = await pull();
  await acknowledge({ receipt: request.receipt, status_code: 500 });
  expect(await operator.pull.fetch("@operator", own.id, { wait_seconds: 0 })).toMatchObject([
    { event_type: "waybill.delivery.failed", body: expect.stringContaining(request.delivery_id) },
  ]);
});
