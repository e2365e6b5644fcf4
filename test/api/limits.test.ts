import { expect, test } from "vitest";
import { SECOND } from "../../src/base/clock.js";
import { largestBurst } from "../support/bursts.js";
import { advanceUntil } from "../support/endpoint-health.js";
import { ManualClock } from "../support/manual-clock.js";
import { hang, startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

async function setUp(settings: object) {
  const clock = new ManualClock();
  const service = await startService({ clock });
  const times: number[] = [];
  const receiver = await startReceiver(() => {
    times.push(clock.now());
    return 204;
  });
  const tenant = await service.api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, ...settings });
  const untilArrived = (count: number, stepMs = 100) =>
    advanceUntil(clock, stepMs, () => expect(times.length).toBeGreaterThanOrEqual(count));
  return { clock, service, api: service.api, times, receiver, tenant, endpoint, untilArrived };
}

test("max_in_flight caps open requests, costs no attempt and slows no other endpoint", async () => {
  const { receiver, tenant } = await setUp({ max_in_flight: 3 });
  receiver.respond = hang;
  const other = await startReceiver();
  await tenant.addEndpoint({ url: other.url });
  await tenant.publishMany(40);
  await Promise.all([other.nth(40), receiver.nth(3)]);

  for (let answered = 0; answered < 40; answered++) {
    await receiver.nth(Math.min(answered + 3, 40));
    expect(receiver.requests.length).toBeLessThanOrEqual(answered + 3);
    receiver.requests[answered]?.response.end();
  }
  await tenant.untilNonePending();
  expect(new Set((await tenant.deliveries()).map((it) => it.attempt_count))).toEqual(new Set([1]));
});

test("a cap that is set during a backlog counts the requests that are already open", async () => {
  const { api, clock, receiver, tenant, endpoint } = await setUp({ timeout_seconds: 60 });
  receiver.respond = hang;
  await tenant.publishMany(30);
  await receiver.nth(16);
  await api.ok("PATCH", endpoint.path, { max_in_flight: 2 });
  const open = () => receiver.requests.filter(({ response }) => !response.writableEnded);
  let most = 0;
  receiver.respond = () => {
    most = Math.max(most, open().length);
    return undefined;
  };
  await advanceUntil(clock, 10, () => {
    open()[0]?.response.end();
    expect([receiver.requests.length, open().length]).toEqual([30, 0]);
  });
  expect(most).toBeLessThanOrEqual(2);
});

test("rate_limit paces a backlog, with no burst after a stall or a restart", async () => {
  const { clock, service, times, tenant, untilArrived } = await setUp({ rate_limit: 20 });
  await tenant.publishMany(120);
  await untilArrived(30);
  clock.advance(10 * SECOND);
  await untilArrived(60);
  for (let restarts = 0; restarts < 5; restarts++) await service.restart();
  await untilArrived(120);
  expect(times).toHaveLength(120);
  expect(largestBurst(times, 20)).toBeLessThanOrEqual(20);
  await tenant.untilNonePending();
  expect(new Set((await tenant.deliveries()).map((it) => it.attempt_count))).toEqual(new Set([1]));
});

test("a slow rate holds a backlog until it is lifted, and a test goes next", async () => {
  const { api, receiver, tenant, endpoint, untilArrived } = await setUp({ rate_limit: 0.01 });
  await tenant.publishMany(50);
  await receiver.nth(1);
  await api.ok("POST", `${endpoint.path}/test`);
  await untilArrived(2, 2 * SECOND);
  expect(receiver.requests.map(({ json }) => json.type)).toEqual(["invoice.paid", "endpoint.test"]);
  expect(await api.ok("PATCH", endpoint.path, { rate_limit: null })).toMatchObject({
    rate_limit: null,
  });
  await untilArrived(51);
});

test("a pull endpoint's polls keep to its limits", async () => {
  const { api, clock, tenant, endpoint } = await setUp({
    url: null,
    max_in_flight: 5,
    rate_limit: 3,
  });
  await tenant.publishMany(20);
  const poll = async () =>
    (await api.ok("POST", `${endpoint.path}/pull`, { wait_seconds: 0 })).data;
  const first = (await Promise.all([poll(), poll(), poll()])).flat();
  expect(first).toHaveLength(3);
  clock.advance(5 * SECOND);
  expect(await poll()).toHaveLength(2);
  expect(await poll()).toHaveLength(0);
  await api.ok("POST", `${endpoint.path}/acknowledge`, {
    receipt: first[0].receipt,
    status_code: 200,
  });
  expect(await poll()).toHaveLength(1);
});

test.each([
  ["max_in_flight", [0, -1, 1.5, "4", 10_001], "a whole number from 1 to 10000, or null"],
  ["rate_limit", [0, -2, "10/s", 1e9], "from 0.001 to 100000 requests a second, or null"],
  ["ordered", ["yes", 1, null], "true or false"],
])("a wrong %s is refused with the remedy", async (field, values, remedy) => {
  const { api, endpoint } = await setUp({});
  for (const value of values) {
    const refusal = await api.refused("PATCH", endpoint.path, { [field]: value });
    expect(refusal).toMatchObject({ status: 422, field, message: expect.stringContaining(remedy) });
  }
  expect(await api.ok("GET", endpoint.path)).toMatchObject({
    max_in_flight: null,
    rate_limit: null,
    ordered: false,
  });
});
