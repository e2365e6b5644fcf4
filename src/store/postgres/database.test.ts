import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openTestPostgres } from "../../../test/support/databases.js";
import {
  freshDatabase,
  hasPostgres,
  openSession,
  ownCluster,
} from "../../../test/support/postgres.js";
import { query } from "../../../test/support/postgres-cluster.js";
import { startRelay } from "../../../test/support/relay.js";
import {
  addDeliveries,
  addEndpoint,
  addTenant,
  eventRow,
  ids,
  resultOf,
} from "../../../test/support/rows.js";
import { firstIdAt } from "../../base/ids.js";
import { Conflict, StorageUnavailable } from "../database.js";
import { eraseExpired } from "../erasure.js";
import { checkEvents, insertEvents, readEvent } from "../events.js";
import { insertPending, readBacklogs } from "../queue.js";
import { recordResults } from "../results.js";
import { sql } from "../sql.js";
import { checkVersions, outdateTenant, readTenants } from "../tenants.js";
import { PostgresDatabase } from "./database.js";
import { connectionConfig } from "./open.js";
import { readOutbox } from "./outbox.js";

const PATIENTLY = { timeout: 60_000 };

async function untilBlocked(url: string, count: number) {
  const blocked = `
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  await vi.waitFor(async () => expect(await query(url, blocked)).toHaveLength(count), PATIENTLY);
}

describe.skipIf(!hasPostgres)("PostgreSQL", () => {
  test("a commit survives a crash, whatever the server's defaults", async () => {
    const cluster = await ownCluster({
      synchronous_commit: "off",
      wal_writer_delay: "10s",
      default_transaction_isolation: "serializable",
      bytea_output: "escape",
    });
    const database = await openTestPostgres(cluster.url);
    const isolation = sql`SELECT current_setting('transaction_isolation') AS level`;
    expect(await database.read(isolation)).toEqual([{ level: "read committed" }]);
    const bytes = Buffer.from([0, 92, 255]);
    expect(await database.read(sql`SELECT ${bytes} AS bytes`)).toEqual([{ bytes }]);
    const tenant = await addTenant(database);
    await cluster.crash();
    await expect(addTenant(database, "other")).rejects.toThrow(StorageUnavailable);
    await cluster.restart();
    expect(await readTenants(database, ["acme"])).toEqual([tenant]);
  });

  test("a server that falls silent is given up, and used again when it answers", async () => {
    const url = await freshDatabase();
    await openTestPostgres(url);
    const relay = await startRelay(url);
    const database = new PostgresDatabase(connectionConfig(relay.url), { patienceMs: 1500 });
    onTestFinished(() => database.close().then(relay.close));
    await addTenant(database);

    relay.mute();
    await expect(readTenants(database, ["acme"])).rejects.toThrow(/does not answer/);
    const [probe, other] = [1, 2].map(() =>
      readTenants(database, ["acme"]).catch((error) => error),
    );
    expect(await Promise.race([probe.then(() => "the probe ended first"), other])).toBeInstanceOf(
      StorageUnavailable,
    );
    expect(await probe).toBeInstanceOf(StorageUnavailable);
    relay.unmute();
    expect(await readTenants(database, ["acme"])).toHaveLength(1);
  });

  test("retention spares an event whose redelivery commits while it is being erased", async () => {
    const url = await freshDatabase();
    const database = await openTestPostgres(url);
    const endpoint = await addEndpoint(database, await addTenant(database));
    const [first] = await addDeliveries(database, endpoint, [{}]);
    const { tenantRef, eventId } = first;
    await database.commit(recordResults([resultOf(first, "failed", 100)]));
    const gate = await openSession(url);
    await gate.query("SELECT pg_advisory_lock(1)");
    const redelivery = database.commit([
      checkEvents([eventId]),
      insertPending([{ ...first, id: ids.next() }]),
      sql`SELECT pg_advisory_xact_lock(1)`,
    ]);
    await untilBlocked(url, 1);
    const erasure = database.commit(eraseExpired(eventId, eventId, 200)).catch((error) => error);
    await untilBlocked(url, 2);
    await gate.query("SELECT pg_advisory_unlock(1)");
    await redelivery;

    expect(await erasure).toBeInstanceOf(Conflict);
    expect(await readEvent(database, tenantRef, eventId)).toBeDefined();
    expect(await query(url, "SELECT FROM waybill.pending")).toHaveLength(1);
  });

  test("waiting work is found even when that takes longer than a quick read may", async () => {
    const url = await freshDatabase();
    const setUp = await openTestPostgres(url);
    await addDeliveries(setUp, await addEndpoint(setUp, await addTenant(setUp)), [{}]);
    const obstacle = await openSession(url);
    await obstacle.query("SELECT waybill.publish('acme', 'a', '{}')");
    await obstacle.query("BEGIN; LOCK waybill.pending, waybill.outbox");
    const database = new PostgresDatabase(setUp.config, { patienceMs: 2000 });
    onTestFinished(() => database.close());
    const found = Promise.all([
      readBacklogs(database),
      readOutbox(database, { index: 0, count: 1 }, firstIdAt(0)),
    ]);
    const overdue = `
      SELECT FROM pg_stat_activity WHERE datname = current_database()
        AND wait_event_type = 'Lock' AND query_start < now() - interval '2.5 s'`;
    await vi.waitFor(async () => expect(await query(url, overdue)).toHaveLength(2), PATIENTLY);
    await obstacle.query("ROLLBACK");
    expect(await found).toMatchObject([[{ tenantId: "acme" }], [{ tenantId: "acme" }]]);
  });

  test("a deadlock is a conflict for one side", async () => {
    const url = await freshDatabase();
    const database = await openTestPostgres(url);
    const [a, b] = [await addTenant(database, "a"), await addTenant(database, "b")];
    const gate = await openSession(url);
    await gate.query("SELECT pg_advisory_lock(1)");
    const crossing = [
      [a, b],
      [b, a],
    ].map(([first, second]) =>
      database.commit([
        outdateTenant(first.ref),
        sql`SELECT pg_advisory_xact_lock_shared(1)`,
        outdateTenant(second.ref),
      ]),
    );
    const outcomes = Promise.allSettled(crossing);
    await untilBlocked(url, 2);
    await gate.query("SELECT pg_advisory_unlock(1)");
    expect((await outcomes).filter(({ status }) => status === "rejected")).toMatchObject([
      { reason: expect.any(Conflict) },
    ]);
  });

  test("slow scans hold up neither reads nor commits", async () => {
    const url = await freshDatabase();
    const database = await openTestPostgres(url);
    const gate = await openSession(url);
    await gate.query("SELECT pg_advisory_lock(1)");
    const scans = Array.from({ length: 20 }, () =>
      database.scan(sql`SELECT pg_advisory_xact_lock_shared(1)`),
    );
    await untilBlocked(url, 3);
    expect(await addTenant(database)).toMatchObject({ id: "acme" });
    await gate.query("SELECT pg_advisory_unlock(1)");
    await Promise.all(scans);
  });

  test("a statement that a failed commit prepared, or never reached, is kept once it succeeds", async () => {
    const url = await freshDatabase();
    const tenant = await addTenant(await openTestPostgres(url));
    const database = new PostgresDatabase(connectionConfig(url), { connections: 1 });
    onTestFinished(() => database.close());
    const kept = sql`SELECT name FROM pg_prepared_statements WHERE statement LIKE '%waybill.events%'`;
    expect(await database.read(kept)).toEqual([]);

    const insert = () => insertEvents([eventRow(tenant.ref)]);
    const outdated = checkVersions([{ ...tenant, version: tenant.version + 1 }]);
    await expect(database.commit([outdated, insert()])).rejects.toThrow(Conflict);
    await expect(database.commit([insert(), outdated])).rejects.toThrow(Conflict);
    await database.commit([checkVersions([tenant]), insert(), insert()]);
    await database.commit([checkVersions([tenant]), insert()]);
    expect(await database.read(kept)).toHaveLength(1);
    expect(await query(url, "SELECT id FROM waybill.events")).toHaveLength(3);
  });

  test("every text column compares bytes, whatever the database's collation", async () => {
    const url = await freshDatabase();
    await openTestPostgres(url);
    const collations = await query(
      url,
      `SELECT DISTINCT collation_name FROM information_schema.columns
       WHERE table_schema = 'waybill' AND data_type = 'text' AND table_name NOT IN ('migrations', 'nodes')`,
    );
    expect(collations).toEqual([{ collation_name: "C" }]);
  });
});
