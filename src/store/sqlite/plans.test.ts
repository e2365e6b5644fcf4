import { expect, it, onTestFinished } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { Conflict, type Database, type Query } from "../database.js";
import { type DeliveryFilter, listDeliveries } from "../deliveries.js";
import { readFetching, readUnacknowledged } from "../pull.js";
import { freeAllClaims, readBacklogs, readNextInLine } from "../queue.js";
import { isAnyHeld } from "../realignment.js";
import { readCancelled } from "../results.js";
import { readDepths } from "../stats/queue-depth.js";
import { openSqlite } from "./open.js";

/** Every line of the plans of the queries that `ask` makes. */
async function planOf(ask: (database: Database) => Promise<unknown>) {
  const database = openSqlite(temporaryFolder());
  onTestFinished(() => database.close());
  const lines: string[] = [];
  const explain = async ({ text, values }: Query) => {
    const rows = await database.read({ text: `EXPLAIN QUERY PLAN ${text}`, values });
    lines.push(...rows.map(({ detail }) => detail));
    return [];
  };
  const readEach = ({ text }, [values]) => explain({ text, values });
  await ask({ read: explain, scan: explain, readEach }).catch((error) => {
    if (!(error instanceof Conflict)) throw error;
  });
  return lines.join("\n");
}

it.each<[DeliveryFilter, string]>([
  [{ status: "failed" }, "unsuccessful"],
  [{ status: "cancelled" }, "unsuccessful"],
  [{ status: "failed", endpointId: "main", since: 1 }, "unsuccessful"],
  [{ eventId: "e" }, "finished_by_event"],
  [{ eventId: "e", status: "failed", since: 1 }, "finished_by_event"],
])("finds deliveries by %j through an index, and not by walking history", async (filter, index) => {
  for (const beforeId of [undefined, "z"]) {
    const plan = await planOf((database) => listDeliveries(database, 1, filter, beforeId, 50));
    expect(plan).toMatch(new RegExp(`SEARCH \\w USING (COVERING )?INDEX ${index} `));
  }
});

const wanted = { tenantRef: 1, endpointRef: 1, count: 10 };

it.each<[string, (database: Database) => Promise<unknown>, string[]]>([
  ["the next in line", (database) => readNextInLine(database, [wanted]), ["queue"]],
  ["the survey", readBacklogs, ["queue"]],
  ["cancelled deliveries", (database) => readCancelled(database, 1, 1, 10), ["queue"]],
  ["the claims to free", (database) => database.read(freeAllClaims()), ["held"]],
  ["an endpoint's held deliveries", (database) => isAnyHeld(database, { ref: 1 }), ["held"]],
  [
    "an endpoint's fetched deliveries",
    (database) => readFetching(database, { ref: 1 }),
    ["fetched"],
  ],
  ["overdue acknowledgments", (database) => readUnacknowledged(database, 1, 10), ["fetched"]],
  ["every depth", (database) => readDepths(database, 1), ["queue", "held", "fetched"]],
  ["a tenant's depths", (database) => readDepths(database, 1, 1), ["queue", "held", "fetched"]],
  [
    "whether any in the queue is cancelled",
    (database) => listDeliveries(database, 1, { status: "cancelled" }, undefined, 50),
    ["queue", "held", "fetched"],
  ],
])("reads %s without walking the queue", async (_, ask, indexes) => {
  const plan = await planOf(ask);
  for (const index of indexes) expect(plan).toContain(`INDEX pending_${index}`);
  // A subquery's own rows are scanned too, but it is announced as a co-routine.
  const walks =
    plan.match(/^(SCAN|SEARCH) (p|pending)\b(?! USING (COVERING )?INDEX pending_)/gm) ?? [];
  expect(walks).toHaveLength(plan.match(/^CO-ROUTINE p$/gm)?.length ?? 0);
});
