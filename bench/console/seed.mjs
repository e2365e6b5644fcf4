// Fills a database through the stores, since really sending two million deliveries takes minutes.
import { DAY, HOUR, MINUTE } from "../../dist/base/clock.js";
import { Ids } from "../../dist/base/ids.js";
import { countDuration, noCounts } from "../../dist/stats/counts.js";
import { insertEndpoint } from "../../dist/store/endpoints.js";
import { insertEvents } from "../../dist/store/events.js";
import { insertPending } from "../../dist/store/queue.js";
import { recordResults } from "../../dist/store/results.js";
import { sql } from "../../dist/store/sql.js";
import { mergeLatest } from "../../dist/store/stats/health.js";
import { addCounts } from "../../dist/store/stats/rollups.js";
import { insertTenant } from "../../dist/store/tenants.js";

const TENANTS = 10_000;
const DELIVERIES = 1_000_000;
const FAN_OUT = 5;
const EVENTS_PER_COMMIT = 2000;
const HISTORY_MS = 29 * DAY;
const DATA = Buffer.from(JSON.stringify({ note: "Copy paper, A4, 80 g. ".repeat(10) }));

const range = (length) => Array.from({ length }, (_, index) => index);

/** "big" has 100 endpoints, of which "quiet" gets nothing. Every other tenant has one. */
async function seedTenants({ database, directory }, client, url, now) {
  await client.tenants.put("big", { name: "Big Ltd" });
  for (const index of range(99)) await client.endpoints.put("big", `e${index}`, { url });
  await client.endpoints.put("big", "quiet", { url });
  const [{ row }] = (await directory.require("big")).endpoints;
  const details = (index) => JSON.stringify({ name: `Customer ${index}`, contactEmail: null });
  await database.commit(range(TENANTS - 1).map((it) => insertTenant(`t${it}`, details(it), now)));
  const refs = await database.scan(sql`SELECT ref FROM waybill.tenants WHERE id <> 'big'`);
  await database.commit(refs.map(({ ref }) => insertEndpoint(ref, "only", row, now)));
  const all = await database.scan(sql`
    SELECT tenant_ref AS "tenantRef", ref AS "endpointRef" FROM waybill.endpoints
    WHERE id <> 'quiet' ORDER BY ref`);
  return { big: all.slice(0, 99), small: all.slice(99) };
}

/** Calls `finish` with each commit's deliveries, for more steps. Nothing is due for a day. */
async function seedDeliveries(database, { count, from, to, endpointsOf, finish }) {
  const clock = { now: () => clock.time };
  const ids = new Ids(clock);
  const eventCount = count / FAN_OUT;
  for (let first = 0; first < eventCount; first += EVENTS_PER_COMMIT) {
    const [events, deliveries] = [[], []];
    for (const number of range(EVENTS_PER_COMMIT).map((index) => first + index)) {
      clock.time = Math.floor(from + ((to - from) * number) / eventCount);
      const [id, type, targets] = [ids.next(), `type.${number % 10}`, endpointsOf(number)];
      const { tenantRef } = targets[0];
      const names = { resourceId: null, idempotencyKey: null, origin: "published", type };
      events.push({
        id,
        tenantRef,
        tenantVersion: 1,
        ...names,
        deliveryCount: FAN_OUT,
        data: DATA,
      });
      for (const target of targets) {
        const queue = { epoch: 1, claim: 0, attemptCount: 0, dueAt: Date.now() + DAY };
        const content = { eventId: id, eventType: type, variant: 0, size: DATA.length };
        deliveries.push({ ...target, id: ids.next(), kind: "first", ...content, ...queue });
      }
    }
    await database.commit([insertEvents(events), ...finish(deliveries, clock.time)]);
  }
}

function finished(deliveries, at) {
  const results = deliveries.map((delivery, index) => {
    const isLost = index % 50 === 0;
    const answer = isLost
      ? { statusCode: 500, outcome: "http_error" }
      : { statusCode: 200, outcome: "succeeded" };
    const attempt = {
      ...answer,
      startedAt: at,
      durationMs: 40,
      errorMessage: null,
      responseBody: null,
    };
    return { delivery, attempt, at, status: isLost ? "failed" : "succeeded" };
  });
  return recordResults(results).filter(({ bulk }) => bulk.table === "waybill.finished");
}

async function seedStatistics(database, { big, small }, now) {
  const counts = { ...noCounts(), succeeded: 1 };
  countDuration(counts, 40);
  const add = (time, keys) =>
    database.commit([
      addCounts(
        time,
        keys.map((key) => ({ ...key, ...counts })),
      ),
    ]);
  for (let ago = 0; ago < HISTORY_MS; ago += ago < 12 * HOUR ? MINUTE : HOUR)
    await add(now - ago, big);
  for (const hours of range(3)) await add(now - hours * HOUR, small);
  const last = { lastAt: now, lastOutcome: "timeout", lastStatusCode: null, lastSuccessAt: null };
  const latest = [...big, ...small].map((key, index) => ({
    ...key,
    ...last,
    streak: index % 5 === 0 ? index : 1,
    failingSince: now,
  }));
  await database.commit([mergeLatest(latest)]);
}

/** A million finished deliveries of one tenant, and a million pending: half its, half the others'. */
export async function seed(services, client, url) {
  const { database } = services;
  const now = Date.now();
  const { big, small } = await seedTenants(services, client, url, now);
  const ofBig = (number) => range(FAN_OUT).map((it) => big[(number * FAN_OUT + it) % big.length]);
  const ofSmall = (number) => range(FAN_OUT).map(() => small[number % small.length]);
  const history = { count: DELIVERIES, from: now - HISTORY_MS, to: now - HOUR };
  await seedDeliveries(database, { ...history, endpointsOf: ofBig, finish: finished });
  for (const endpointsOf of [ofBig, ofSmall]) {
    const backlog = { count: DELIVERIES / 2, from: now - HOUR, to: now };
    await seedDeliveries(database, {
      ...backlog,
      endpointsOf,
      finish: (all) => [insertPending(all)],
    });
  }
  await seedStatistics(database, { big, small }, now);
}
