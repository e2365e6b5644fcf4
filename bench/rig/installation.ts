import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { query, startCluster } from "../../test/support/postgres-cluster.js";
import { startNode } from "./node.js";
import { addTenants, DATA, inParallel, mustCall, startSink, TENANTS } from "./traffic.js";

export type Installation = Awaited<ReturnType<typeof startInstallation>>;

/** A cluster that flushes, its nodes, and 100 tenants with an endpoint each. The first node takes calls. */
export async function startInstallation(roles: string[], busyTenants = TENANTS.length) {
  const cluster = await startCluster({ shared_buffers: "512MB", max_wal_size: "4GB" });
  const nodes = await Promise.all(roles.map((role) => startNode(cluster.url, role)));
  let [published, delivered] = [0, 0];
  await addTenants(nodes[0], await startSink(() => delivered++));
  const nextTenant = () => TENANTS[published++ % busyTenants];

  const installation = {
    url: cluster.url,
    nodes,
    /** Publishes one event a request for this long, and gives the deliveries a second. */
    async measure(ms: number) {
      const [startedAt, before] = [performance.now(), published];
      await inParallel(256, async () => {
        while (performance.now() < startedAt + ms) {
          const key = { "idempotency-key": randomUUID() };
          await mustCall(
            nodes[0],
            "POST",
            `/tenants/${nextTenant()}/events`,
            `{"type":"bench","data":${DATA}}`,
            key,
          );
        }
      });
      await installation.untilDelivered();
      return (1000 * (published - before)) / (performance.now() - startedAt);
    },
    async publishInBatches(count: number) {
      const end = published + count;
      const event = () =>
        `{"tenant":"${nextTenant()}","type":"bench","idempotency_key":"${randomUUID()}","data":${DATA}}`;
      await inParallel(4, async () => {
        while (published < end) {
          const events = Array.from({ length: Math.min(500, end - published) }, event);
          await mustCall(nodes[0], "POST", "/events/batch", `{"events":[${events}]}`);
        }
      });
    },
    async publishInSql(count: number) {
      const text = `SELECT count(waybill.publish('tenant-' || n % 100, 'bench', $1)) FROM generate_series(1, $2) n`;
      await query(cluster.url, text, [DATA, count]);
      published += count;
    },
    async untilDelivered() {
      while (delivered < published) await sleep(5);
    },
    async remove() {
      await Promise.all(nodes.map((node) => node.kill()));
      await cluster.remove();
    },
  };
  return installation;
}
