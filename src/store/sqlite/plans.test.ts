import { expect, it, onTestFinished } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import type { Database, Query } from "../database.js";
import { type DeliveryFilter, listDeliveries } from "../deliveries.js";
import { openSqlite } from "./open.js";

it.each<[DeliveryFilter, string]>([
  [{ status: "failed" }, "unsuccessful"],
  [{ status: "cancelled" }, "unsuccessful"],
  [{ status: "failed", endpointId: "main", since: 1 }, "unsuccessful"],
  [{ eventId: "e" }, "finished_by_event"],
  [{ eventId: "e", status: "failed", since: 1 }, "finished_by_event"],
])("finds deliveries by %j through an index, and not by walking history", async (filter, index) => {
  const database = openSqlite(temporaryFolder());
  onTestFinished(() => database.close());
  const explaining = {
    scan: ({ text, values }: Query) =>
      database.read({ text: `EXPLAIN QUERY PLAN ${text}`, values }),
  } as Database;

  for (const beforeId of [undefined, "z"]) {
    const plan = await listDeliveries(explaining, 1, filter, beforeId, 50);
    expect(JSON.stringify(plan)).toMatch(
      new RegExp(`SEARCH \\w USING (COVERING )?INDEX ${index} `),
    );
  }
});
