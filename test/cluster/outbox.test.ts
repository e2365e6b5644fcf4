import fc from "fast-check";
import type pg from "pg";
import { describe, expect, it } from "vitest";
import { DAY } from "../../src/base/clock.js";
import { BUILT_IN_EVENT_TYPES } from "../../src/catalogue/built-in.js";
import { eventually } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startNode } from "../support/nodes.js";
import {
  createUser,
  freshDatabase,
  hasPostgres,
  openSession,
  ownCluster,
} from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { startReceiver } from "../support/receiver.js";
import type { ServiceOptions } from "../support/service.js";

interface Arguments {
  tenant?: string | null;
  type?: string | null;
  data?: string | null;
  resourceId?: string;
  key?: string;
}

async function publish(session: pg.Client, given: Arguments = {}): Promise<string> {
  const { tenant = "acme", type = "invoice.paid", data = "{}", resourceId, key } = given;
  const values = [tenant, type, data, resourceId, key];
  return (await session.query("SELECT waybill.publish($1, $2, $3, $4, $5) AS id", values)).rows[0]
    .id;
}

async function setUp(options?: ServiceOptions, givenUrl?: string) {
  const url = givenUrl ?? (await freshDatabase());
  const node = await startNode(url, options);
  const receiver = await startReceiver();
  const tenant = await node.api.newTenant("acme");
  await tenant.addEndpoint({ url: receiver.url });
  return {
    url,
    node,
    api: node.api,
    receiver,
    tenant,
    session: await openSession(url),
    /** The ids that were sent, once all that is committed has been. */
    async sent() {
      await eventually(async () =>
        expect(await query(url, "SELECT FROM waybill.outbox")).toEqual([]),
      );
      await tenant.untilNonePending();
      return receiver.requests.map(({ headers }) => headers["webhook-id"]).sort();
    },
  };
}

const nested = (levels: number, inner = "") =>
  `{"a":${"[".repeat(levels - 1)}${inner}${"]".repeat(levels - 1)}}`;
const ofSize = (bytes: number) => `{"a":"${"x".repeat(bytes - 8)}"}`;

describe.skipIf(!hasPostgres)("waybill.publish", () => {
  it("delivers a commit's data as written, under the id that it returned, and no rollback's", async () => {
    const { api, session, receiver, sent } = await setUp();
    await session.query("BEGIN");
    await publish(session);
    await session.query("ROLLBACK");

    const data = String.raw`{"b":1, "2":1.10,"n":1152921506151679042,"x":1e400,"s":"\u0000\ud83d 請😀"}`;
    const before = Date.now();
    const { rows } = await session.query(
      `SELECT waybill.publish('acme', 'a.b', '\n ${data}\r\n', resource_id => 'r1') AS id`,
    );
    const [{ id }] = rows;
    const after = Date.now();
    expect(await sent()).toEqual([id]);
    expect(`${receiver.requests[0].body}`).toContain(`"data":${data}`);
    expect(id).toMatch(/^\w{8}-\w{4}-7\w{3}-[89ab]/);
    const event = await api.ok("GET", `/tenants/acme/events/${id}`);
    expect(event).toMatchObject({ type: "a.b", resource_id: "r1", deliveries: 1 });
    expect(Date.parse(event.created_at)).toSatisfy(
      (time: number) => time >= before && time <= after,
    );
  });

  it("takes data of any text or JSON type", async () => {
    const { session, receiver, sent } = await setUp();
    for (const data of [`'{"a":1}'::varchar`, `'{"a":1}'::jsonb`, "json_build_object('a', 1)"]) {
      await session.query(`SELECT waybill.publish('acme', 'a', ${data})`);
    }
    await sent();
    expect(receiver.requests.map(({ json }) => json.data)).toEqual(Array(3).fill({ a: 1 }));
  });

  it("neither waits for an open transaction nor skips it", async () => {
    const { url, session, sent } = await setUp();
    const slow = await openSession(url);
    await slow.query("BEGIN");
    const late = await publish(slow);
    const early = await publish(session);
    expect(await sent()).toEqual([early]);
    await slow.query("COMMIT");
    expect(await sent()).toEqual([late, early]);
  });

  it("makes each row an event once, with three nodes and many tenants", async () => {
    const { url, api, session, receiver, sent } = await setUp();
    await Promise.all([startNode(url), startNode(url, { role: "worker" })]);
    const tenants = await Promise.all([1, 2, 3, 4].map((n) => api.newTenant(`t${n}`)));
    for (const tenant of tenants) await tenant.addEndpoint({ url: receiver.url });
    const { rows } = await session.query(
      "SELECT waybill.publish('t' || n % 4 + 1, 'a', '{}') AS id FROM generate_series(1, 3000) n",
    );
    await receiver.nth(3000);
    for (const tenant of tenants) await tenant.untilNonePending();
    expect(await sent()).toEqual(rows.map(({ id }) => id));
  });

  it("works in a two-phase commit", async () => {
    const { session, sent } = await setUp(
      {},
      (await ownCluster({ max_prepared_transactions: 2 })).url,
    );
    await session.query("BEGIN");
    const id = await publish(session);
    await session.query("PREPARE TRANSACTION 'x'");
    await session.query("COMMIT PREPARED 'x'");
    expect(await sent()).toEqual([id]);
  });

  it("needs USAGE and EXECUTE, which give nothing else, whatever the caller's search_path", async () => {
    const { url, sent } = await setUp();
    const user = await createUser(url);
    const session = await openSession(user.url);
    await query(
      url,
      `GRANT USAGE ON SCHEMA waybill TO ${user.name}; CREATE SCHEMA own AUTHORIZATION ${user.name}`,
    );
    await expect(publish(session)).rejects.toThrow("permission denied for function publish");

    await query(url, `GRANT EXECUTE ON FUNCTION waybill.publish TO ${user.name}`);
    await session.query(`
      CREATE FUNCTION own.btrim(text, text) RETURNS text LANGUAGE sql AS $$ SELECT 'shadowed' $$;
      SET search_path = own, pg_catalog; SET standard_conforming_strings = off`);
    const id = await publish(session, { key: "k", data: nested(128, String.raw`"\"[["`) });
    expect(await sent()).toEqual([id]);
    await expect(session.query("SELECT FROM waybill.outbox")).rejects.toThrow("permission denied");
  });

  it("never runs a caller's own cast, which would have Waybill's rights", async () => {
    const { url, receiver } = await setUp();
    const user = await createUser(url);
    await query(
      url,
      `GRANT USAGE ON SCHEMA waybill TO ${user.name};
       GRANT EXECUTE ON FUNCTION waybill.publish TO ${user.name}`,
    );
    const session = await openSession(user.url);
    await session.query(`
      CREATE TYPE pg_temp.own AS ENUM ('{"by":"its text"}');
      CREATE FUNCTION pg_temp.to_text(pg_temp.own) RETURNS text LANGUAGE sql
        AS $$ SELECT json_build_object('by', current_user)::text $$;
      CREATE CAST (pg_temp.own AS text) WITH FUNCTION pg_temp.to_text(pg_temp.own);
      SELECT waybill.publish('acme', 'a', '{"by":"its text"}'::pg_temp.own)`);
    expect((await receiver.nth(1)).json.data).toEqual({ by: "its text" });
  });

  it("names the cause of a refusal", async () => {
    const { session, sent } = await setUp();
    const refusals: [Arguments, string, RegExp][] = [
      [{ tenant: "nobody" }, "23503", /Unknown tenant 'nobody'/],
      [{ tenant: null }, "23503", /Unknown tenant NULL/],
      ...[null, "", "a..b", "a b", "é", "a\n", "x".repeat(257)].map((type) => [
        { type },
        "22023",
        /^type must be/,
      ]),
      ...[...BUILT_IN_EVENT_TYPES.keys()].map((type) => [{ type }, "42939", /is reserved/]),
      ...[null, "", "[]", "1", '"{}"', "{", '{"a":01}', "{} {}"].map((data) => [
        { data },
        "22023",
        /^data must be a JSON object/,
      ]),
      [{ data: ofSize(4 * 2 ** 20 + 1) }, "54000", /too large.*4 MiB/],
      ...[129, 500_000].map((levels) => [
        { data: nested(levels) },
        "54000",
        /too deep.*128 levels/,
      ]),
      [{ resourceId: "" }, "22023", /^resource_id must be/],
      [{ key: "a\tb" }, "22023", /^idempotency_key must be/],
      [{ key: "k".repeat(257) }, "22023", /^idempotency_key must be/],
    ];
    for (const [given, code, message] of refusals) {
      await expect(publish(session, given)).rejects.toMatchObject({
        code,
        message: expect.stringMatching(message),
      });
    }
    const wide = `{"a":[${Array(200_000).fill('{"b":"]"}')}]}`;
    for (const data of [ofSize(4 * 2 ** 20), nested(128, "0"), wide])
      await publish(session, { data });
    expect(await sent()).toHaveLength(3);
  });

  it("takes the same data as the HTTP API", async () => {
    const { api, session } = await setUp({ role: "api" });
    const piece = fc.constantFrom(
      ...String.raw`[ ] [] { } "a": , " \ \" \\ \u0000 \ud83d \u12 1 -0 1e .5 null "[" é`.split(
        " ",
      ),
      "\t",
      "\f",
    );
    const inner = fc.oneof(
      fc.json({ maxDepth: 3 }),
      fc.array(piece, { maxLength: 4 }).map((it) => it.join("")),
    );
    const property = fc.asyncProperty(fc.constantFrom(2, 127, 128), inner, async (levels, text) => {
      const data = nested(levels, text);
      const { status } = await api.call(
        "POST",
        "/tenants/acme/events",
        `{"type":"a","data":${data}}`,
      );
      const isTaken = await publish(session, { data }).then(Boolean, () => false);
      expect(isTaken).toBe(status === 202);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it("gives a key's first id again, from the outbox, from history and over HTTP", async () => {
    const { api, session, sent } = await setUp();
    const overHttp = (key: string) =>
      api.ok(
        "POST",
        "/tenants/acme/events",
        { type: "invoice.paid", data: {} },
        { "idempotency-key": key },
      );
    await session.query("BEGIN");
    const id = await publish(session, { key: "sql" });
    expect(await publish(session, { key: "sql" })).toBe(id);
    await session.query("COMMIT");
    await sent();
    expect(await publish(session, { key: "sql" })).toBe(id);
    expect((await overHttp("sql")).id).toBe(id);
    const other = await overHttp("http");
    expect(await publish(session, { key: "http" })).toBe(other.id);

    for (const change of [{ data: "{ }" }, { type: "other" }, { resourceId: "r" }]) {
      await expect(publish(session, { key: "sql", ...change })).rejects.toThrow(
        /idempotency key 'sql' was used/,
      );
    }
    expect(await sent()).toEqual([id, other.id].sort());
  });

  it("gives one id to short transactions that race for a key", async () => {
    const { url, session, sent } = await setUp();
    const second = await openSession(url);
    // A pause lasts until the first transaction ends, however slow this machine is.
    await query(
      url,
      `ALTER FUNCTION pg_catalog.pg_sleep RENAME TO real_sleep;
       CREATE FUNCTION pg_catalog.pg_sleep(float8) RETURNS void LANGUAGE sql
         AS 'SELECT pg_advisory_xact_lock(1)'`,
    );
    await session.query("BEGIN; SELECT pg_advisory_xact_lock(1)");
    const id = await publish(session, { key: "k" });
    await publish(second, { key: "another" });
    const racing = publish(second, { key: "k" });
    const waiting = `
      SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`;
    await eventually(async () => expect(await query(url, waiting)).toHaveLength(1));
    await session.query("COMMIT");
    expect(await racing).toBe(id);
    expect(await sent()).toHaveLength(2);
  });

  it("holds only a few locks, however many keys a transaction uses", async () => {
    const { session } = await setUp({ role: "api" });
    await session.query(`
      BEGIN; SELECT waybill.publish('acme', 'a', '{}', NULL, 'k' || n) FROM generate_series(1, 100) n`);
    const { rowCount } = await session.query(
      "SELECT FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()",
    );
    expect(rowCount).toBeLessThan(10);
  });

  it("sends one event for a key that open transactions race for, and keeps what it must reject", async () => {
    const clock = new ManualClock(Date.now() + 60_000);
    const { url, node, session, sent } = await setUp({ clock });
    const [same, different] = [await openSession(url), await openSession(url)];
    for (const racer of [same, different]) await racer.query("BEGIN");
    const repeat = await publish(same, { key: "k" });
    const before = await publish(different);
    const loser = await publish(different, { key: "k", data: '{"other":1}' });
    const after = await publish(different);
    const winner = await publish(session, { key: "k" });
    await sent();
    for (const racer of [same, different]) await racer.query("COMMIT");

    expect(await sent()).toEqual([before, after, winner]);
    const rejected = () => query(url, "SELECT id, code, data FROM waybill.outbox_rejected");
    expect(await rejected()).toEqual([
      { id: loser, code: "idempotency_conflict", data: Buffer.from('{"other":1}') },
    ]);
    await eventually(() => {
      expect(node.logLines.find((line) => line.includes(repeat))).toContain(winner);
      expect(node.logLines.find((line) => line.includes(loser))).toContain("rejected");
    });
    clock.advance(31 * DAY);
    await eventually(async () => expect(await rejected()).toEqual([]));
  });

  it("never gives an erased tenant's event to the next tenant with its id", async () => {
    const { api, session, receiver, sent } = await setUp();
    await session.query("BEGIN");
    await publish(session);
    await api.ok("DELETE", "/tenants/acme");
    await (await api.newTenant("acme")).addEndpoint({ url: receiver.url });
    const own = await publish(session);
    await session.query("COMMIT");
    expect(await sent()).toEqual([own]);
  });
});
