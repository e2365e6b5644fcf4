import { describe, expect, test } from "vitest";
import { MINUTE, SECOND, systemClock } from "../../src/base/clock.js";
import { eventually, TenantApi } from "../support/api.js";
import { largestBurst } from "../support/bursts.js";
import { advanceUntil, nameOf, numbered, publishNamed } from "../support/endpoint-health.js";
import { ManualClock } from "../support/manual-clock.js";
import { serveNode, startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { hang, startReceiver } from "../support/receiver.js";

describe.skipIf(!hasPostgres)("limits, order and circuits across nodes", () => {
  test("order holds when publishes alternate between nodes whose clocks disagree", async () => {
    const url = await freshDatabase();
    const behind = { ...systemClock, now: () => Date.now() - 2 * SECOND };
    const [one, two] = [await startNode(url), await startNode(url, { clock: behind })];
    const receiver = await startReceiver();
    const tenant = await one.api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, ordered: true });
    const names = numbered("a", 40);
    for (const [index, name] of names.entries()) {
      await publishNamed(index % 2 ? new TenantApi(two.api, tenant.id) : tenant, name);
    }
    await receiver.nth(40);
    expect(receiver.requests.map(nameOf)).toEqual(names);
  });

  test("nodes share one rate, also when its owner leaves", async () => {
    const [url, clock] = [await freshDatabase(), new ManualClock()];
    const one = await startNode(url, { clock });
    const times: number[] = [];
    const receiver = await startReceiver(() => times.push(clock.now()) && 204);
    const tenant = await one.api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, rate_limit: 8 });
    await tenant.publishMany(30);
    await receiver.nth(1);
    const others = [await startNode(url, { clock }), await startNode(url, { clock })];
    for (const { api } of others) await new TenantApi(api, tenant.id).publishMany(15);
    await advanceUntil(clock, 50, () => expect(times.length).toBeGreaterThanOrEqual(20));
    await one.stop();
    await advanceUntil(clock, 50, () => expect(times).toHaveLength(60));
    // A request is timed on arrival, so it may be counted a few steps of the clock late.
    expect(largestBurst(times, 8)).toBeLessThanOrEqual(8);
  });

  test("after its owner is killed, a cap and an order still hold", async () => {
    const url = await freshDatabase();
    const owner = await serveNode(url);
    const receiver = await startReceiver(hang);
    const tenant = await owner.api.newTenant();
    const settings = { ordered: true, max_in_flight: 2, timeout_seconds: 60 };
    await tenant.addEndpoint({ url: receiver.url, ...settings });
    await publishNamed(tenant, ...["a", "b", "c"].flatMap((it) => numbered(it, 5)));
    await receiver.nth(2);
    const clock = new ManualClock();
    await startNode(url, { clock, beatMs: 400 });
    await owner.end("SIGKILL");
    expect(receiver.requests).toHaveLength(2);

    const killedAt = clock.now();
    const times: number[] = [];
    receiver.respond = () => times.push(clock.now()) && 204;
    await advanceUntil(clock, 200, () => expect(times.length).toBeGreaterThan(0));
    expect(times[0]).toBeGreaterThanOrEqual(killedAt + MINUTE);
    await receiver.nth(17);
    const names = receiver.requests.slice(2).map(nameOf);
    for (const resource of ["a", "b", "c"]) {
      expect(names.filter((name) => name.startsWith(resource))).toEqual(numbered(resource, 5));
    }
  });

  test("failures on two nodes add up to one open circuit, told of once", async () => {
    const [url, clock] = [await freshDatabase(), new ManualClock()];
    const [one, two] = [await startNode(url, { clock }), await startNode(url, { clock })];
    const receiver = await startReceiver(() => 503);
    const operator = await one.api.newTenant("@operator");
    const tenant = await one.api.newTenant();
    const endpoint = await tenant.addEndpoint({ url: receiver.url, retry_schedule: [3600] });
    for (const total of [10, 20]) {
      await Promise.all([one, two].map(({ api }) => new TenantApi(api, tenant.id).publishMany(5)));
      await eventually(async () => {
        expect((await tenant.deliveries()).filter((it) => it.attempt_count)).toHaveLength(total);
      });
      clock.advance(MINUTE);
    }
    await advanceUntil(clock, SECOND, async () => {
      expect(await two.api.ok("GET", endpoint.path)).toMatchObject({ circuit: "open" });
      expect(receiver.requests.length).toBeGreaterThanOrEqual(23);
    });
    const events = await one.api.all(`${operator.path}/events`);
    expect(events.map(({ type }) => type)).toEqual(["waybill.endpoint.failing"]);
  });
});
