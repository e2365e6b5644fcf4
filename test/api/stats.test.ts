import { describe, expect, it } from "vitest";
import { DAY, HOUR, isoTime, MINUTE, SECOND } from "../../src/base/clock.js";
import { eventually, type TenantApi } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { hang, startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

const NOON = Date.parse("2027-03-10T12:00:00Z");

async function start() {
  const clock = new ManualClock(NOON);
  const service = await startService({ clock });
  const tenant = await service.api.newTenant("acme");
  const addEndpoint = async (status: number | undefined, settings = {}, owner = tenant) => {
    const receiver = await startReceiver(() => status);
    const definition = { url: receiver.url, event_types: ["*"], retry_schedule: [], ...settings };
    return { ...(await owner.addEndpoint(definition)), receiver };
  };
  const rows = (table: string) =>
    service.server.services.database.read({ text: `SELECT * FROM waybill.${table}`, values: [] });
  const stats = (query = "") => service.api.ok("GET", `${tenant.path}/stats?${query}`);
  const health = async () => (await service.api.ok("GET", `${tenant.path}/endpoint-health`)).data;
  /** Publishes, and waits until the tenant's statistics show this many attempts more. */
  const send = async (events: number, attempts = events, owner: TenantApi = tenant) => {
    const counted = async () =>
      (await service.api.ok("GET", `${owner.path}/stats`)).totals.attempts;
    const before = await counted();
    await owner.publishMany(events);
    await eventually(async () => expect(await counted()).toBe(before + attempts));
  };
  return { clock, service, api: service.api, tenant, addEndpoint, rows, stats, health, send };
}

describe("statistics", () => {
  it("count a tenant's own attempts, in the bucket of their time, at every interval", async () => {
    const { clock, api, addEndpoint, stats, send } = await start();
    const other = await api.newTenant();
    await addEndpoint(204, {}, other);
    await addEndpoint(204);
    const broken = await addEndpoint(500);
    await send(5, 5, other);
    await send(2, 4);
    clock.advance(2 * HOUR + MINUTE);
    await send(1, 2);

    const day = await stats();
    const totals = { attempts: 6, succeeded: 3, failed: 3, given_up: 3, success_rate: 0.5 };
    expect(day).toMatchObject({ interval: "hour", until: isoTime(NOON + 3 * HOUR), totals });
    expect(day.buckets.slice(-3)).toMatchObject([
      { start: isoTime(NOON), attempts: 4 },
      { attempts: 0, success_rate: null, latency_ms: null },
      { attempts: 2 },
    ]);
    expect(await stats(`since=${isoTime(NOON)}`)).toMatchObject({ interval: "minute", totals });
    expect(await stats("since=2027-02-10")).toMatchObject({ interval: "day", totals });
    const one = await stats(`endpoint_id=${broken.id}`);
    expect(one.totals).toMatchObject({ attempts: 3, success_rate: 0 });
  });

  it("measure how long attempts took", async () => {
    const { clock, tenant, addEndpoint, stats } = await start();
    const { receiver } = await addEndpoint(undefined);
    await tenant.publish();
    const { response } = await receiver.nth(1);
    clock.advance(300);
    response.end();

    const latency = { mean: 300, p50: 300, p95: 300, max: 300 };
    await eventually(async () => expect((await stats()).totals.latency_ms).toEqual(latency));
  });

  it("are saved within two seconds with nobody asking, and at a stop", async () => {
    const { clock, service, tenant, addEndpoint, rows, stats } = await start();
    const { receiver } = await addEndpoint(204);
    await tenant.publish();
    await eventually(async () => {
      clock.advance(2 * SECOND);
      expect(await rows("rollups")).toHaveLength(3);
    });

    await tenant.publish();
    await receiver.nth(2);
    await service.restart();
    expect((await stats()).totals.succeeded).toBe(2);
  });

  it.each([
    ["since=2020-01-01&interval=hour", 422],
    ["since=2027-03-01T00:00Z&until=2027-03-01T01:00Z&interval=minute", 422],
    ["since=2027-03-02&until=2027-03-01", 422],
    ["since=2030-01-01", 422],
    ["endpoint_id=nothing", 404],
  ])("refuse %s", async (query, status) => {
    const { api, tenant } = await start();
    expect((await api.refused("GET", `${tenant.path}/stats?${query}`)).status).toBe(status);
  });

  it("lose their minutes after two days, and the rest with retention", async () => {
    const { clock, addEndpoint, rows, send } = await start();
    await addEndpoint(204);
    await send(1);

    clock.advance(3 * DAY);
    await eventually(async () => expect(await rows("rollups")).toHaveLength(2));
    clock.advance(28 * DAY);
    await eventually(async () => expect(await rows("rollups")).toEqual([]));
  });

  it("are erased with their tenant alone", async () => {
    const { api, tenant, addEndpoint, rows, send } = await start();
    const other = await api.newTenant();
    for (const owner of [tenant, other]) {
      await addEndpoint(204, {}, owner);
      await send(1, 1, owner);
    }

    await api.ok("DELETE", tenant.path);
    await eventually(async () => expect(await rows("endpoint_health")).toHaveLength(1));
    expect(await rows("rollups")).toHaveLength(3);
    expect((await api.ok("GET", `${other.path}/stats`)).totals.attempts).toBe(1);
  });
});

describe("an endpoint's health", () => {
  it("follows it from idle through failing to recovered", async () => {
    const { clock, api, addEndpoint, health, send } = await start();
    const { receiver, path } = await addEndpoint(503);
    expect(await health()).toMatchObject([{ state: "idle", last_attempt: null, pending: 0 }]);

    await send(1);
    expect(await health()).toMatchObject([{ state: "degraded", consecutive_failures: 1 }]);
    clock.advance(MINUTE);
    await send(2);
    expect(await health()).toMatchObject([
      {
        state: "failing",
        consecutive_failures: 3,
        failing_since: isoTime(NOON),
        last_attempt: { at: isoTime(NOON + MINUTE), outcome: "http_error", status_code: 503 },
      },
    ]);

    receiver.respond = () => 200;
    await send(1);
    expect(await health()).toMatchObject([
      { state: "degraded", success_rate: 0.25, consecutive_failures: 0, failing_since: null },
    ]);
    clock.advance(2 * DAY);
    await send(1);
    expect(await health()).toMatchObject([{ state: "healthy", succeeded: 1, failed: 0 }]);
    await api.ok("PATCH", path, { enabled: false });
    expect(await health()).toMatchObject([{ state: "disabled" }]);
  });

  it("has a backlog of what is retried, under way or waiting, but not cancelled", async () => {
    const { clock, api, tenant, addEndpoint, health, send } = await start();
    const { receiver, path } = await addEndpoint(500, { retry_schedule: [3600] });
    await send(1);
    clock.advance(MINUTE);
    receiver.respond = hang;
    await tenant.publishMany(400);
    expect(await health()).toMatchObject([{ pending: 401, oldest_pending_at: isoTime(NOON) }]);

    await api.ok("PATCH", path, { enabled: false });
    expect(await health()).toMatchObject([{ pending: 0, oldest_pending_at: null }]);
  });
});

describe("the operator", () => {
  it("sees the backlog and the failing endpoints of all tenants", async () => {
    const { clock, api, tenant, addEndpoint, send } = await start();
    const other = await api.newTenant("other");
    await api.ok("PUT", other.path, { name: "Other Ltd" });
    const retrying = { retry_schedule: [3600] };
    await addEndpoint(204);
    const mild = await addEndpoint(500, retrying);
    const worst = await addEndpoint(404, { ...retrying, name: "ERP" }, other);
    await send(3, 6);
    clock.advance(MINUTE);
    await send(5, 5, other);

    expect(await api.ok("GET", "/overview")).toMatchObject({
      tenant_count: 2,
      backlog: {
        pending: 8,
        oldest_pending_at: isoTime(NOON),
        tenants: [
          { tenant_id: "other", tenant_name: "Other Ltd", pending: 5 },
          { tenant_id: "acme", tenant_name: null, pending: 3 },
        ],
      },
      failing_endpoint_count: 2,
      failing_endpoints: [
        { tenant_id: "other", name: "ERP", url: worst.url, failed: 5, pending: 5 },
        { tenant_id: "acme", endpoint_id: mild.id, consecutive_failures: 3 },
      ],
    });
    expect((await (await tenant.newKey("admin")).refused("GET", "/overview")).status).toBe(403);

    await api.ok("DELETE", other.path);
    await api.ok("DELETE", mild.path);
    expect(await api.ok("GET", "/overview")).toEqual({
      tenant_count: 1,
      backlog: { pending: 0, oldest_pending_at: null, tenants: [] },
      failing_endpoint_count: 0,
      failing_endpoints: [],
    });
  });

  it("finds tenants by id, name or address, in any letter case, page by page", async () => {
    const { api } = await startService();
    await api.ok("PUT", "/tenants/one", { name: "MÜLLER GmbH" });
    await api.ok("PUT", "/tenants/two", { name: "100% Paper", contact_email: "it@müller.example" });
    await api.ok("PUT", "/tenants/paper_mill", {});
    const found = async (q: string) =>
      (await api.all(`/tenants?${new URLSearchParams({ q, limit: "1" })}`)).map(({ id }) => id);

    expect(await found(" müller ")).toEqual(["two", "one"]);
    expect(await found("PAPER")).toEqual(["paper_mill", "two"]);
    expect(await found("%")).toEqual(["two"]);
    expect(await found("null")).toEqual([]);
  });
});
