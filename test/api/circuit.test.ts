import { expect, test } from "vitest";
import { MINUTE, SECOND } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { advanceUntil } from "../support/endpoint-health.js";
import { CONTACT, startOutage } from "../support/outage.js";

/** Twenty deliveries fail, and a minute later so does another. */
async function openCircuit(settings: object = { retry_schedule: [3600] }) {
  const outage = await startOutage(settings);
  const { tenant, receiver, clock, settle, untilEndpoint } = outage;
  await tenant.publishMany(20);
  await receiver.nth(20);
  await eventually(async () => {
    expect((await tenant.deliveries()).filter((it) => it.attempt_count === 1)).toHaveLength(20);
  });
  clock.advance(MINUTE);
  await tenant.publish();
  await receiver.nth(21);
  await settle();
  await untilEndpoint({ circuit: "open" }, 100);
  return outage;
}

test("an open circuit holds its backlog, and probes with one delivery a minute or more", async () => {
  const { service, tenant, after, untilEndpoint, news, smtp, endpoint } = await openCircuit();
  expect(await smtp.received(1)).toMatchObject([
    { to: [CONTACT], headers: { subject: "A webhook endpoint of Acme Ltd is failing" } },
  ]);
  const held = new Set(await tenant.publishMany(100));
  const probes = [];
  for (let minute = 0; minute < 6; minute++) {
    if (minute === 3) await service.restart();
    probes.push(...(await after(MINUTE)));
  }
  expect(probes.length).toBeLessThanOrEqual(7);
  expect(new Set(probes.map(({ json }) => json.id)).size).toBe(probes.length);
  const untried = (await tenant.deliveries()).filter(
    (it) => held.has(it.event_id) && !it.attempt_count,
  );
  expect(untried.length).toBeGreaterThanOrEqual(92);

  const { failing_since } = await untilEndpoint({ circuit: "open" }, 0);
  expect(await news()).toEqual([
    {
      type: "failing",
      tenant_id: "acme",
      endpoint_id: endpoint.id,
      failing_since,
      outcome: "http_error",
      status_code: 503,
    },
  ]);
});

test("probes go on while nothing is due, and cost a delivery none of its retries", async () => {
  const { tenant, after, clock, untilEndpoint, repair, receiver } = await openCircuit({
    retry_schedule: [3600, 3600],
  });
  const dueTimes = async () => (await tenant.deliveries()).map((it) => it.next_attempt_at);
  const before = await dueTimes();
  for (let minute = 0; minute < 25; minute++) expect(await after(MINUTE)).toHaveLength(1);
  expect(await dueTimes()).toEqual(before);

  repair();
  await after(MINUTE);
  await untilEndpoint({ circuit: "closed", failing_since: null });
  receiver.respond = () => 503;
  const sent = receiver.requests.length;
  clock.advance(45 * MINUTE);
  await receiver.nth(sent + 20);
  await eventually(async () => {
    const pending = await tenant.deliveries({ status: "pending" });
    const waits = pending.filter((it) => Date.parse(it.next_attempt_at) > clock.now());
    expect(waits).toHaveLength(20);
  });
});

test("after a success the backlog ramps up, and the operator hears of the recovery", async () => {
  const { tenant, clock, receiver, after, untilEndpoint, news, repair, settle } =
    await openCircuit();
  await tenant.publishMany(60);
  await settle();
  const sent = receiver.requests.length;
  receiver.respond = (_, count) => (count === sent + 1 ? 204 : undefined);
  clock.advance(MINUTE);
  const open = () => receiver.requests.filter(({ response }) => !response.writableEnded);
  for (const width of [2, 4, 8]) {
    await eventually(() => expect(open()).toHaveLength(width));
    if (width === 8) repair();
    for (const { response } of open()) response.end();
  }
  await receiver.nth(sent + 60);
  await untilEndpoint({ circuit: "closed" });
  await after(70 * MINUTE);
  await tenant.untilNonePending();
  expect((await news()).map(({ type }) => type)).toEqual(["failing", "recovered"]);
});

test("a test and a redelivery go through an open circuit, and a recovery waits", async () => {
  const { api, tenant, endpoint, receiver, settle, repair, acknowledged, clock } =
    await openCircuit({
      retry_schedule: [],
    });
  const [failed] = await tenant.deliveries({ status: "failed" });
  const redelivery = await api.ok("POST", `${tenant.path}/deliveries/${failed.id}/redeliver`);
  await tenant.untilDelivery(failed.event_id, { id: redelivery.id, status: "failed" });
  const since = new Date(0);
  expect(await api.ok("POST", `${endpoint.path}/recover`, { since })).toEqual({ deliveries: 21 });
  await api.ok("POST", `${endpoint.path}/test`);
  await receiver.until((all) => all.some(({ json }) => json.type === "endpoint.test"));
  await settle();
  expect(receiver.requests.length).toBeLessThanOrEqual(24);

  repair();
  await api.ok("POST", `${endpoint.path}/test`);
  await advanceUntil(clock, 0, () => expect(acknowledged.size).toBeGreaterThanOrEqual(21));
});

test("a brief outage during a large recovery opens no circuit", async () => {
  const { api, tenant, endpoint, repair, acknowledged, settle } = await startOutage({
    enabled: false,
    retry_schedule: [],
  });
  await tenant.publishMany(1100);
  await api.ok("PATCH", endpoint.path, { enabled: true });
  const recover = () =>
    api.ok("POST", `${endpoint.path}/recover`, { since: new Date(0), include_missed: true });
  await recover();
  await tenant.untilNonePending();
  await settle();
  expect(await api.ok("GET", endpoint.path)).toMatchObject({ circuit: "closed" });

  repair();
  expect(await recover()).toEqual({ deliveries: 1100 });
  await tenant.untilNonePending();
  expect(acknowledged.size).toBe(1100);
});

test("one event that is always rejected opens no circuit, and holds nothing up", async () => {
  const { tenant, after, untilEndpoint, receiver } = await startOutage({
    retry_schedule: Array(20).fill(10),
  });
  const poison = await tenant.publish();
  receiver.respond = ({ json }) => (json.id === poison.id ? 500 : 204);
  await tenant.untilDelivery(poison.id, { attempt_count: 1 });
  for (let retry = 0; retry < 20; retry++) await after(12 * SECOND);
  await untilEndpoint({ circuit: "closed" }, 2 * SECOND);
  await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
});

test("a new URL is tried at once", async () => {
  const { api, tenant, endpoint, receiver, repair, acknowledged, clock } = await openCircuit();
  await tenant.publishMany(10);
  repair();
  expect(await api.ok("PATCH", endpoint.path, { url: receiver.url })).toMatchObject({
    circuit: "recovering",
  });
  clock.advance(SECOND);
  await eventually(() => expect(acknowledged.size).toBe(10));
});
