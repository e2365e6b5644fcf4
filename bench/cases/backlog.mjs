import assert from "node:assert/strict";
import { LONG } from "../rig/control.mjs";
import { startFresh } from "../rig/installation.mjs";
import { prepareLoad } from "../rig/load.mjs";
import { invoices } from "../rig/payloads.mjs";
import { scoped } from "../rig/processes.mjs";
import { asPending, endpointsOf, seed, withDatabase } from "../rig/seed.mjs";
import { against, number } from "../rig/table.mjs";
import { addTenants, untilNonePending } from "../rig/tenants.mjs";
import { alternate, millisecondsOf, range } from "../rig/timing.mjs";

const QUEUE_READS =
  "SELECT idx_tup_fetch AS rows FROM pg_stat_user_indexes WHERE indexrelname = 'pending_queue'";

/** New nodes find a stored backlog, as after an outage. The clock starts at the first arrival. */
async function drainOnce(context, tenants, nodeCount) {
  const { receiver } = context;
  const count = context.scaled(100_000);
  const first = await startFresh(context);
  const { installation } = first;
  await first.takeTurn();
  await addTenants(first, receiver, { tenants });
  await first.kill();
  await withDatabase(installation, async (database) => {
    const endpoints = await endpointsOf(database, "tenant-%");
    await seed(database, { endpoints, count, payloads: invoices(2000, 1024), as: asPending });
  });

  const starting = Promise.all(range(nodeCount).map(() => installation.start()));
  await receiver.until(1);
  const ms = await millisecondsOf(async () => {
    await receiver.until(count, 120);
    await untilNonePending((await starting)[0], { tenants });
  });
  await receiver.audit(count, { leastBytes: 500 });
  const costs = [`${number((await installation.diskBytes()) / count)} bytes on disk`];
  for (const node of await starting) await node.kill();
  if (installation.cluster) {
    const [{ rows }] = await installation.sql(QUEUE_READS);
    costs.push(`${number(rows / count)} queue rows read`);
  }
  return { rate: (1000 * count) / ms, costs: costs.join(" and ") };
}

export const drain = {
  name: "drain",
  about: "Draining a stored backlog of 100,000; on PostgreSQL also with three nodes",
  async run(context) {
    const control = await prepareLoad(await startFresh(context), context);
    const [single] = await alternate([control.throughput], context);
    for (const nodes of context.store === "postgres" ? [1, 3] : [1]) {
      for (const endpoints of [100, 1]) {
        const { rate, costs } = await scoped(() => drainOnce(context, endpoints, nodes));
        const what = `${endpoints} endpoint(s), ${nodes} node(s), over single`;
        const detail = `${against(rate, single.rate, "/s")}; ${costs} for each`;
        if (nodes === 1) context.atLeast(what, rate / single.rate, 1, "×", detail);
        else context.note(what, rate / single.rate, "×", detail);
      }
    }
  },
};

export const retries = {
  name: "retries",
  about: "Attempts a second when one delivery in four fails once",
  async run(context) {
    const node = await startFresh(context);
    const flaky = { prefix: "flaky", manner: "flaky", settings: { retry_schedule: [0.1] } };
    const loads = [await prepareLoad(node, context, flaky), await prepareLoad(node, context)];
    const measures = loads.map(
      (load) => () => load.throughput(Math.max(LONG * context.seconds, 0.2)),
    );
    const [ours, single] = await alternate(measures, { ...context, warmUps: 2 });
    assert(ours.attemptRate > 1.1 * ours.rate, "Too few deliveries were retried.");
    const detail = against(ours.attemptRate, single.rate, "/s");
    context.atLeast(
      "attempts a second, over single",
      ours.attemptRate / single.rate,
      1,
      "×",
      detail,
    );
  },
};
