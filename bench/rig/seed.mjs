// Fills a stopped installation through the stores, since really sending millions takes minutes.
import { randomUUID } from "node:crypto";
import { Ids } from "../../dist/base/ids.js";
import { insertEvents } from "../../dist/store/events.js";
import { openPostgres } from "../../dist/store/postgres/open.js";
import { insertPending } from "../../dist/store/queue.js";
import { recordResults } from "../../dist/store/results.js";
import { sql } from "../../dist/store/sql.js";
import { openSqlite } from "../../dist/store/sqlite/open.js";
import { range } from "./timing.mjs";

const DELIVERIES_PER_COMMIT = 20_000;
const SHORT_DATA = JSON.stringify({ note: "Copy paper, A4, 80 g. ".repeat(10) });

export async function withDatabase({ cluster, data, sql: run }, action) {
  const database = cluster ? await openPostgres(cluster.url) : openSqlite(data);
  try {
    await action(database);
  } finally {
    await database.close();
  }
  if (cluster) await run("CHECKPOINT");
}

/** The endpoints of the tenants whose id is like this pattern, oldest first. */
export function endpointsOf(database, tenantPattern) {
  return database.scan(sql`
    SELECT e.tenant_ref AS "tenantRef", e.ref AS "endpointRef"
    FROM waybill.endpoints e JOIN waybill.tenants t ON t.ref = e.tenant_ref
    WHERE t.id LIKE ${tenantPattern} ORDER BY e.ref`);
}

export const asPending = (deliveries) => [insertPending(deliveries)];

/** One in fifty has failed. */
export function asFinished(deliveries, at) {
  const results = deliveries.map((delivery, index) => {
    const isLost = index % 50 === 0;
    const answer = isLost
      ? { statusCode: 500, outcome: "http_error" }
      : { statusCode: 200, outcome: "succeeded" };
    const rest = { startedAt: at, durationMs: 40, errorMessage: null, responseBody: null };
    return {
      delivery,
      attempt: { ...answer, ...rest },
      at,
      status: isLost ? "failed" : "succeeded",
    };
  });
  return recordResults(results).filter(({ bulk }) => bulk.table === "waybill.finished");
}

/**
 * Stores `count` deliveries, `fanOut` to an event, over the endpoints in turn. They are spread from
 * `from` to `to`, and due when they were made unless `dueAt` is given.
 */
export async function seed(database, options) {
  const { endpoints, count, fanOut = 1, to = Date.now(), from = to - 1000, dueAt, as } = options;
  const texts = (options.payloads ?? [SHORT_DATA]).map((payload) => Buffer.from(payload));
  const clock = { now: () => clock.time };
  const ids = new Ids(clock);
  let committing;
  for (let made = 0; made < count; ) {
    const [events, deliveries] = [[], []];
    while (made < count && deliveries.length < DELIVERIES_PER_COMMIT) {
      clock.time = Math.floor(from + ((to - from) * made) / count);
      const [id, type] = [ids.next(), `type.${events.length % 10}`];
      const data = texts[events.length % texts.length];
      const targets = range(Math.min(fanOut, count - made)).map(
        () => endpoints[made++ % endpoints.length],
      );
      events.push({
        id,
        type,
        data,
        tenantRef: targets[0].tenantRef,
        tenantVersion: 1,
        resourceId: null,
        idempotencyKey: randomUUID(),
        origin: "published",
        deliveryCount: targets.length,
      });
      for (const { tenantRef, endpointRef } of targets) {
        deliveries.push({
          id: ids.next(),
          tenantRef,
          endpointRef,
          kind: "first",
          eventId: id,
          eventType: type,
          variant: 0,
          size: data.length,
          epoch: 1,
          claim: 0,
          attemptCount: 0,
          dueAt: dueAt ?? clock.time,
        });
      }
    }
    await committing;
    committing = database.commit([insertEvents(events), ...as(deliveries, clock.time)]);
    // Lets the commit leave, so that the database works while the next one is made.
    await new Promise(setImmediate);
  }
  await committing;
}
