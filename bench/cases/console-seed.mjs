import { DAY, HOUR, MINUTE } from "../../dist/base/clock.js";
import { countDuration, noCounts } from "../../dist/stats/counts.js";
import { insertEndpoint, readEndpoints } from "../../dist/store/endpoints.js";
import { sql } from "../../dist/store/sql.js";
import { mergeLatest } from "../../dist/store/stats/health.js";
import { addCounts } from "../../dist/store/stats/rollups.js";
import { insertTenant } from "../../dist/store/tenants.js";
import { HISTORY_MS, MILLION } from "../rig/filled.mjs";
import { asFinished, asPending, endpointsOf, seed, withDatabase } from "../rig/seed.mjs";
import { range } from "../rig/timing.mjs";

const FAN_OUT = 5;

async function seedSmallTenants(database, model, count, now) {
  const [row] = await readEndpoints(database, [model.tenantRef]);
  const details = (index) => JSON.stringify({ name: `Customer ${index}`, contactEmail: null });
  await database.commit(range(count).map((it) => insertTenant(`small-${it}`, details(it), now)));
  const refs = await database.scan(sql`SELECT ref FROM waybill.tenants WHERE id LIKE 'small-%'`);
  await database.commit(refs.map(({ ref }) => insertEndpoint(ref, "only", row, now)));
  return endpointsOf(database, "small-%");
}

async function seedStatistics(database, big, small, now) {
  const counts = { ...noCounts(), succeeded: 1 };
  countDuration(counts, 40);
  const counted = (keys) => keys.map((key) => ({ ...key, ...counts }));
  const add = (time, keys) => database.commit([addCounts(time, counted(keys))]);
  for (let ago = 0; ago < HISTORY_MS; ago += ago < 12 * HOUR ? MINUTE : HOUR) {
    await add(now - ago, big);
  }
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

/**
 * Adds "big", with a million finished deliveries over 99 endpoints and none for "quiet", and 10,000
 * small tenants. Both get some that are due tomorrow. Gives how many those are.
 */
export async function seedConsole({ filled: { installation }, receiver, scaled }) {
  const node = await installation.start();
  await node.api("PUT", "/tenants/big", { name: "Big Ltd" });
  for (const id of [...range(99).map((index) => `e${index}`), "quiet"]) {
    await node.api("PUT", `/tenants/big/endpoints/${id}`, { url: receiver.origin });
  }
  await node.kill();

  const [now, waiting] = [Date.now(), scaled(50_000)];
  await withDatabase(installation, async (database) => {
    const big = (await endpointsOf(database, "big")).slice(0, 99);
    const small = await seedSmallTenants(database, big[0], scaled(10_000), now);
    const history = { count: scaled(MILLION), from: now - HISTORY_MS, to: now - HOUR };
    await seed(database, { endpoints: big, fanOut: FAN_OUT, ...history, as: asFinished });
    for (const endpoints of [big, small]) {
      await seed(database, { endpoints, count: waiting, dueAt: now + DAY, as: asPending });
    }
    await seedStatistics(database, big, small, now);
  });
  return 2 * waiting;
}
