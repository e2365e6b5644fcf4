import { describe, expect, onTestFinished, test } from "vitest";
import { openTestPostgres } from "../../../test/support/databases.js";
import { freshDatabase, hasPostgres } from "../../../test/support/postgres.js";
import { query } from "../../../test/support/postgres-cluster.js";
import { addDeliveries, addEndpoint, addTenant, resultOf } from "../../../test/support/rows.js";
import type { Database, Step } from "../database.js";
import { listDeliveries, readAttempts, readDelivery } from "../deliveries.js";
import { eraseEvents, eraseExpired } from "../erasure.js";
import { findByIdempotencyKeys, listEvents, readPayloads } from "../events.js";
import { readUnacknowledged } from "../pull.js";
import { passClaims, readBacklogs, readNextInLine } from "../queue.js";
import { idsStillHeld, recordResults } from "../results.js";
import { Connections } from "./connections.js";
import { addNode, freeOrphans } from "./nodes.js";
import {
  bulkStatement,
  lookupStatement,
  queryStatement,
  type Statement,
  stepStatement,
} from "./statements.js";

const ROWS = 10_000;
const MOST_ROWS_TOUCHED = 200;

interface Plan {
  "Actual Rows": number;
  "Actual Loops": number;
  "Rows Removed by Filter"?: number;
  Plans?: Plan[];
}

/** The most rows that any part of the plan handled. */
function rowsTouched(plan: Plan): number {
  const own = (plan["Actual Rows"] + (plan["Rows Removed by Filter"] ?? 0)) * plan["Actual Loops"];
  return Math.max(own, ...(plan.Plans ?? []).map(rowsTouched));
}

/** A database that only notes the statements that it would send. */
function recorder(statements: Statement[]) {
  const note = async (...noted: Statement[]) => statements.push(...noted) && [];
  const toStatement = (step: Step) => ("bulk" in step ? bulkStatement(step) : stepStatement(step));
  return {
    read: (query) => note(queryStatement(query)),
    scan: (query) => note(queryStatement(query)),
    readEach: (lookup, sets) => note(lookupStatement(lookup, sets)),
    commit: (steps) => note(...steps.map(toStatement)),
  } as Database;
}

describe.skipIf(!hasPostgres)("with long tables, the hot statements touch few rows", () => {
  test.for([
    "never taken",
    "taken while they were empty",
    "taken once they were emptied",
    "current",
  ])("if statistics are %s", async (statistics) => {
    const url = await freshDatabase();
    const database = await openTestPostgres(url);
    const tenant = await addTenant(database);
    const endpoint = await addEndpoint(database, tenant);
    const claim = await addNode(database);
    const add = (changes: object) => addDeliveries(database, endpoint, Array(ROWS).fill(changes));
    const finish = async () =>
      database.commit(recordResults((await add({})).map((it) => resultOf(it, "succeeded"))));
    for (const table of ["events", "pending", "finished"]) {
      await query(
        url,
        `ALTER TABLE waybill.${table} SET (autovacuum_enabled = off, vacuum_truncate = off)`,
      );
    }
    if (statistics.endsWith("emptied")) await finish();
    if (statistics.startsWith("taken")) await query(url, "VACUUM ANALYZE");
    await finish();
    const [waiting, held] = [
      (await add({})).slice(5000, 5003),
      (await add({ claim })).slice(5000, 5003),
    ];
    if (statistics === "current") await query(url, "ANALYZE");

    const statements: Statement[] = [];
    const noting = recorder(statements);
    const [{ id, eventId, tenantRef, endpointRef }] = waiting;
    await Promise.all([
      readNextInLine(noting, [{ tenantRef, endpointRef, count: 10 }]),
      readBacklogs(noting),
      readUnacknowledged(noting, Date.now(), 100),
      readPayloads(noting, waiting),
      idsStillHeld(noting, held),
      findByIdempotencyKeys(noting, [{ tenantRef, key: "k" }]),
      readDelivery(noting, tenantRef, { id }),
      readDelivery(noting, tenantRef, { eventId }),
      readAttempts(noting, waiting),
      listDeliveries(noting, tenantRef, {}, undefined, 50),
      listDeliveries(noting, tenantRef, { status: "pending" }, undefined, 50),
      listDeliveries(noting, tenantRef, { status: "failed" }, undefined, 50),
      listEvents(noting, tenantRef, {}, undefined, 50),
      noting.commit([
        passClaims(waiting, claim),
        ...recordResults(held.map((it, index) => resultOf(it, index ? "succeeded" : "pending"))),
        freeOrphans(100),
        ...eraseExpired(eventId, eventId, 0),
        ...eraseEvents([eventId]),
      ]),
    ]);

    const connections = new Connections(database.config, { connections: 1, patienceMs: 60_000 });
    onTestFinished(() => connections.close());
    for (const statement of statements) {
      const text = `EXPLAIN (ANALYZE, FORMAT JSON) ${statement.text}`;
      const [{ rows }] = await connections.transact([{ ...statement, text }]);
      const [{ Plan }] = rows[0]["QUERY PLAN"] as [{ Plan: Plan }];
      expect.soft(rowsTouched(Plan), statement.text).toBeLessThan(MOST_ROWS_TOUCHED);
    }
  });
});
