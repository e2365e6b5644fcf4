import pg from "pg";
import { compareWithSingle } from "../rig/control.mjs";
import { startFresh } from "../rig/installation.mjs";
import { prepareLoad } from "../rig/load.mjs";
import { invoices } from "../rig/payloads.mjs";
import { defer } from "../rig/processes.mjs";
import { addTenants } from "../rig/tenants.mjs";
import { millisecondsOf } from "../rig/timing.mjs";

export const openTransaction = {
  name: "open-transaction",
  about: "Throughput after a minute of full load behind another connection's open transaction",
  needs: "postgres",
  async run(context) {
    const node = await startFresh(context);
    const load = await prepareLoad(node, context);
    const other = new pg.Client(node.installation.cluster.url);
    await other.connect();
    defer(() => other.end());
    await other.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()");
    const endsAt = performance.now() + 60_000 * context.scale;
    while (performance.now() < endsAt) await load.throughput(3 * context.seconds);
    await compareWithSingle(context, "behind an open transaction", load, 0.8);
  },
};

export const outbox = {
  name: "outbox",
  about: "One transaction publishes 50,000 events",
  needs: "postgres",
  async run({ receiver, scaled, note, store }) {
    const node = await startFresh({ store, receiver });
    await addTenants(node, receiver);
    const text = `SELECT count(waybill.publish('tenant-' || n % 100, 'bench', $1))
      FROM generate_series(1, $2) n`;
    const [data] = invoices(1, 1024);
    async function ratesFor(count) {
      const calls = await millisecondsOf(() => node.installation.sql(text, [data, count]));
      const deliveries = await millisecondsOf(() => receiver.until(count));
      await receiver.audit(count, { leastBytes: data.length });
      return [calls, deliveries].map((ms) => (1000 * count) / ms);
    }
    await ratesFor(scaled(10_000));
    const [calls, deliveries] = await ratesFor(scaled(50_000));
    note("calls on one connection", calls, "/s");
    note("deliveries after the commit", deliveries, "/s");
  },
};

export const split = {
  name: "split",
  about: "Throughput when an api node passes every delivery to a worker",
  needs: "postgres",
  async run(context) {
    const node = await startFresh(context, { flags: ["--role", "api"] });
    await node.installation.start({ flags: ["--role", "worker"] });
    await compareWithSingle(context, "an api node and a worker", await prepareLoad(node, context));
  },
};
