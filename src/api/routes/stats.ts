import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import type { EndpointSettings } from "../../directory/endpoint.js";
import { detailsOf, requireEndpoint } from "../../directory/tenant.js";
import type { Outcome } from "../../egress/outcome.js";
import { noCounts, percentile, successRate, sumOf } from "../../stats/counts.js";
import { type Backlog, type Health, readHealth, stateOf } from "../../stats/health.js";
import { type Overview, readOverview } from "../../stats/overview.js";
import { seriesOf } from "../../stats/series.js";
import { type Counts, readCounts } from "../../store/stats/rollups.js";
import { OPERATOR, READERS, type Route, route } from "../route.js";
import { OverviewAnswer } from "../schemas/overview.js";
import {
  type EndpointHealth,
  EndpointHealthList,
  StatsAnswer,
  StatsQuery,
} from "../schemas/stats.js";
import { parsePeriod } from "../times.js";

function showCounts(counts: Counts): Static<typeof StatsAnswer>["totals"] {
  const { succeeded, failed, givenUp, totalMs, longestMs } = counts;
  const attempts = succeeded + failed;
  const latency = {
    mean: Math.round(totalMs / attempts),
    p50: percentile(counts, 0.5),
    p95: percentile(counts, 0.95),
    max: longestMs,
  };
  return {
    attempts,
    succeeded,
    failed,
    given_up: givenUp,
    success_rate: successRate(counts),
    latency_ms: attempts === 0 ? null : latency,
  };
}

function showBacklog(backlog: Backlog): { pending: number; oldest_pending_at: string | null } {
  return { pending: backlog.pending, oldest_pending_at: isoTime(backlog.oldestAt) };
}

function showHealth(health: Health): Static<typeof EndpointHealth> {
  const { latest, recent } = health;
  const lastAttempt = latest && {
    at: isoTime(latest.lastAt),
    outcome: latest.lastOutcome as Outcome,
    status_code: latest.lastStatusCode,
  };
  return {
    endpoint_id: health.endpointId,
    state: stateOf(health),
    succeeded: recent.succeeded,
    failed: recent.failed,
    success_rate: successRate(recent),
    consecutive_failures: latest?.streak ?? 0,
    failing_since: isoTime(latest?.failingSince ?? null),
    last_success_at: isoTime(latest?.lastSuccessAt ?? null),
    last_attempt: lastAttempt ?? null,
    ...showBacklog(health.backlog),
  };
}

function showOverview(overview: Overview): Static<typeof OverviewAnswer> {
  const tenants = overview.longest.map(({ tenant, backlog }) => ({
    tenant_id: tenant.id,
    tenant_name: detailsOf(tenant).name,
    ...showBacklog(backlog),
  }));
  return {
    tenant_count: overview.tenantCount,
    backlog: { ...showBacklog(overview.backlog), tenants },
    failing_endpoint_count: overview.failing[0]?.row.total ?? 0,
    failing_endpoints: overview.failing.map(({ row, health }) => {
      const { name, url }: EndpointSettings = JSON.parse(row.settings);
      const tenantName = detailsOf({ details: row.tenantDetails }).name;
      return { tenant_id: row.tenantId, tenant_name: tenantName, name, url, ...showHealth(health) };
    }),
  };
}

export const statsRoutes: Route[] = [
  route({
    name: "getStats",
    method: "GET",
    path: "/tenants/{tenant}/stats",
    summary: "Get the volume, success rate and latency of attempts over time",
    description: "The period is widened to whole buckets, of which there may be 750.",
    roles: READERS,
    query: StatsQuery,
    answers: { 200: StatsAnswer },
    async handle({ params, query }, { directory, database, clock, tallies }) {
      const tenant = await directory.require(params.tenant);
      const { endpoint_id: id } = query;
      const endpointRef = id === undefined ? undefined : requireEndpoint(tenant, id).row.ref;
      const series = seriesOf(parsePeriod(query), query.interval, clock.now());
      await tallies.save(({ tenantRef }) => tenantRef === tenant.ref);
      const counts = await readCounts(database, series, tenant.ref, endpointRef);
      const { interval, span, starts } = series;
      const body = {
        since: isoTime(Math.min(...starts)),
        until: isoTime(Math.max(...starts) + span),
        interval,
        totals: showCounts(sumOf(counts.values())),
        buckets: starts.map((start) => ({
          start: isoTime(start),
          ...showCounts(counts.get(start) ?? noCounts()),
        })),
      };
      return { status: 200, body };
    },
  }),
  route({
    name: "listEndpointHealth",
    method: "GET",
    path: "/tenants/{tenant}/endpoint-health",
    summary: "Get the health and backlog of every endpoint",
    roles: READERS,
    answers: { 200: EndpointHealthList },
    async handle({ params }, { directory, database, clock, tallies }) {
      const tenant = await directory.require(params.tenant);
      await tallies.save(({ tenantRef }) => tenantRef === tenant.ref);
      const all = await readHealth(database, tenant, clock.now());
      return { status: 200, body: { data: all.map(showHealth) } };
    },
  }),
  route({
    name: "getOverview",
    method: "GET",
    path: "/overview",
    summary: "Get the backlog and the failing endpoints of all tenants",
    roles: OPERATOR,
    answers: { 200: OverviewAnswer },
    async handle(_call, { database, clock, tallies }) {
      await tallies.save();
      return { status: 200, body: showOverview(await readOverview(database, clock.now())) };
    },
  }),
];
