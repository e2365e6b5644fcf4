// How throughput on PostgreSQL holds up. With --split, an api node passes every delivery to a worker.
// npm run bench:postgres -- history|open-transaction|backlog|outbox [--split] [--size N]
import { parseArgs } from "node:util";
import pg from "pg";
import { query } from "../test/support/postgres-cluster.js";
import { type Installation, startInstallation } from "./rig/installation.js";
import { startNode } from "./rig/node.js";

const ROUND_MS = 3000;
const COMPARED_ROUNDS = 5;
const QUEUE_READS =
  "SELECT idx_tup_fetch AS rows FROM pg_stat_user_indexes WHERE indexrelname = 'pending_queue'";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "boolean" }, size: { type: "string" } },
});
const roles = flags.split ? ["api", "worker"] : ["all"];

/** Alternates between the two, so that a drift in the machine's speed favours neither. */
async function compare(subject: Installation, rounds: number) {
  const control = await startInstallation(roles);
  await control.measure(ROUND_MS);
  const ratios = [];
  for (let round = 1; round <= rounds; round++) {
    const [ours, plain] = [await subject.measure(ROUND_MS), await control.measure(ROUND_MS)];
    console.log(`round ${round}: ${ours.toFixed(0)} deliveries/s, against ${plain.toFixed(0)}`);
    ratios.push(ours / plain);
  }
  await control.remove();
  const last = ratios.slice(-COMPARED_ROUNDS).sort((a, b) => a - b);
  console.log(
    `median ratio of the last ${last.length} rounds: ${last[last.length >> 1].toFixed(2)}`,
  );
}

async function rateOf(count: number, action: () => Promise<unknown>) {
  const startedAt = performance.now();
  await action();
  return ((1000 * count) / (performance.now() - startedAt)).toFixed(0);
}

const SCENARIOS: Record<string, (size?: number) => Promise<void>> = {
  /** `size` deliveries in history. */
  async history(size = 1_000_000) {
    const subject = await startInstallation(roles);
    await subject.publishInBatches(size);
    await subject.untilDelivered();
    await query(subject.url, "CHECKPOINT");
    const [{ bytes }] = await query(
      subject.url,
      "SELECT pg_database_size(current_database()) AS bytes",
    );
    console.log(`${(bytes / size).toFixed(0)} bytes on disk for an event of 1 KB and its delivery`);
    await subject.measure(ROUND_MS);
    await compare(subject, COMPARED_ROUNDS);
    await subject.remove();
  },

  /** Another connection's transaction stays open through `size` seconds of full load. */
  async "open-transaction"(size = 60) {
    const subject = await startInstallation(roles);
    await subject.measure(ROUND_MS);
    const other = new pg.Client(subject.url);
    await other.connect();
    await other.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()");
    await compare(subject, Math.ceil((size * 1000) / ROUND_MS));
    await other.end();
    await subject.remove();
  },

  /** One worker, then three, drain a backlog of `size` deliveries, for one endpoint and for many. */
  async backlog(size = 100_000) {
    for (const [endpoints, count] of [
      [1, 1],
      [1, 3],
      [100, 1],
      [100, 3],
    ]) {
      const subject = await startInstallation(["api"], endpoints);
      await subject.publishInBatches(size);
      const rate = await rateOf(size, async () => {
        const workers = Array.from({ length: count }, () => startNode(subject.url, "worker"));
        subject.nodes.push(...(await Promise.all(workers)));
        await subject.untilDelivered();
      });
      await Promise.all(subject.nodes.splice(0).map((node) => node.kill()));
      const [{ rows }] = await query(subject.url, QUEUE_READS);
      const reads = `${(rows / size).toFixed(2)} queue rows read for each`;
      console.log(`${endpoints} endpoint(s), ${count} worker(s): ${rate} deliveries/s, ${reads}`);
      await subject.remove();
    }
  },

  /** One transaction publishes `size` events. */
  async outbox(size = 50_000) {
    const subject = await startInstallation(roles);
    console.log(
      `${await rateOf(size, () => subject.publishInSql(size))} calls/s on one connection`,
    );
    console.log(`${await rateOf(size, subject.untilDelivered)} deliveries/s after the commit`);
    await subject.remove();
  },
};

const scenario = SCENARIOS[positionals[0]];
if (!scenario) throw new Error(`Name a scenario: ${Object.keys(SCENARIOS).join(", ")}.`);
await scenario(flags.size ? Number(flags.size) : undefined);
process.exit(0);
