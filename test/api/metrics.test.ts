import { describe, expect, it } from "vitest";
import { isKeyless } from "../../src/api/route.js";
import { ROUTE_GROUPS } from "../../src/api/route-table.js";
import { MINUTE } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { scrape } from "../support/metrics.js";
import { startNode } from "../support/nodes.js";
import { freshDatabase } from "../support/postgres.js";
import { startReceiver } from "../support/receiver.js";
import { onPostgres, startService, startServiceOnManualClock } from "../support/service.js";

describe("GET /metrics", () => {
  it("is for the operator and the metrics role, which can call nothing else", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant("acme");
    const withRole = async (role: string) => api.as((await api.ok("POST", "/keys", { role })).key);
    const metrics = await withRole("metrics");
    const callers = [
      api,
      metrics,
      api.as(""),
      await tenant.newKey("admin"),
      await withRole("reporter"),
    ];
    const statuses = await Promise.all(callers.map(async (it) => (await scrape(it)).status));
    expect(statuses).toEqual([200, 200, 401, 403, 403]);

    for (const route of Object.values(ROUTE_GROUPS).flat()) {
      if (isKeyless(route)) continue;
      const refusal = await metrics.refused(route.method, route.path.replace(/\{\w+\}/g, "acme"));
      expect(refusal.status, route.name).toBe(403);
    }
    const signIn = await metrics.refused("POST", "/console-sessions", { token: metrics.key });
    expect(signIn.status).toBe(403);
  });

  it("counts events, attempts and the backlog, and names no tenant or endpoint", async () => {
    const { api, clock } = await startServiceOnManualClock();
    const tenant = await api.newTenant("acme");
    const [good, bad] = [await startReceiver(), await startReceiver(() => 500)];
    await api.ok("PUT", `${tenant.path}/endpoints/the-good-one`, { url: good.url });
    await tenant.addEndpoint({ url: bad.url, retry_schedule: [3600] });
    await tenant.addEndpoint({ url: bad.url, retry_schedule: [] });
    const event = { type: "invoice.paid", data: {} };
    for (const key of ["a", "b", "b", "c"]) {
      await api.ok("POST", `${tenant.path}/events`, event, { "idempotency-key": key });
    }
    await eventually(async () => {
      expect((await scrape(api)).values).toMatchObject({
        'waybill_attempts_total{outcome="http_error"}': 6,
        waybill_backlog_size: 3,
      });
    });
    clock.advance(10 * MINUTE);

    const { values, text } = await scrape(api);
    expect(values).toMatchObject({
      waybill_events_total: 3,
      'waybill_attempts_total{outcome="succeeded"}': 3,
      'waybill_attempts_total{outcome="timeout"}': 0,
      'waybill_deliveries_total{status="succeeded"}': 3,
      'waybill_deliveries_total{status="failed"}': 3,
      'waybill_http_requests_total{code="202"}': 4,
      'waybill_attempt_duration_seconds_bucket{le="0.005"}': 9,
      'waybill_attempt_duration_seconds_bucket{le="+Inf"}': 9,
      waybill_first_attempt_delay_seconds_count: 9,
      waybill_commit_duration_seconds_count: 3,
      waybill_backlog_oldest_age_seconds: 600,
      waybill_database_up: 1,
    });
    expect(text).not.toMatch(/acme|the-good-one|127\.0\.0\.1|tenant|endpoint/);
  });

  it.runIf(onPostgres)("is served by a worker too, with that node's own counts", async () => {
    const url = await freshDatabase();
    const [{ api }, worker] = [
      await startNode(url, { role: "api" }),
      await startNode(url, { role: "worker" }),
    ];
    const { key } = await api.ok("POST", "/keys", { role: "metrics" });
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: (await startReceiver()).url });
    await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });

    const succeeded = 'waybill_attempts_total{outcome="succeeded"}';
    expect((await scrape(api)).values).toMatchObject({ waybill_events_total: 1, [succeeded]: 0 });
    expect((await scrape(worker.api.as(key))).values).toMatchObject({
      waybill_events_total: 0,
      [succeeded]: 1,
    });
    expect((await scrape(worker.api.as(""))).status).toBe(401);
  });
});
