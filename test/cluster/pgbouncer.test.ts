import { describe, expect, it } from "vitest";
import { startNode } from "../support/nodes.js";
import { pgbouncer, startPgBouncer } from "../support/pgbouncer.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { startReceiver } from "../support/receiver.js";

const POOL_SIZE = 3;
const LEFT_BEHIND = `
  SELECT name FROM pg_settings WHERE source = 'session'
    AND name NOT IN ('application_name', 'client_encoding', 'transaction_isolation')
  UNION ALL SELECT name FROM pg_prepared_statements
  UNION ALL SELECT pg_listening_channels()
  UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`;

describe.skipIf(!hasPostgres || !pgbouncer)("behind PgBouncer in transaction mode", () => {
  it("nodes migrate, pass work on and read the outbox, and leave nothing on a connection", async () => {
    const url = await startPgBouncer(await freshDatabase(), POOL_SIZE);
    const roles = ["api", "worker", "worker"] as const;
    const [{ api }] = await Promise.all(roles.map((role) => startNode(url, { role })));
    const receiver = await startReceiver();
    const tenant = await api.newTenant("acme");
    await tenant.addEndpoint({ url: receiver.url });

    const ids = await tenant.publishMany(500);
    const [{ id }] = await query(url, "SELECT waybill.publish('acme', 'invoice.paid', '{}') AS id");
    const publish = () =>
      api.ok("POST", `${tenant.path}/events`, { type: "a", data: {} }, { "idempotency-key": "k" });
    const [first, repeat] = [await publish(), await publish()];
    expect(repeat).toEqual(first);
    await receiver.nth(502);
    await tenant.untilNonePending();
    expect(receiver.requests.map(({ headers }) => headers["webhook-id"]).sort()).toEqual(
      [...ids, id, first.id].sort(),
    );
    for (let turn = 0; turn < 3 * POOL_SIZE; turn++)
      expect(await query(url, LEFT_BEHIND)).toEqual([]);
  });
});
