import { describe, expect, it, vi } from "vitest";
import { DAY } from "../../src/base/clock.js";
import type { Step } from "../../src/store/database.js";
import { sql } from "../../src/store/sql.js";
import { eventually } from "../support/api.js";
import { startReceiver } from "../support/receiver.js";
import { startServiceOnManualClock } from "../support/service.js";

/** A tenant with a long history, and a neighbour whose `roundTrip` ends once an event has arrived. */
async function setUp(count: number) {
  const { api, clock, server } = await startServiceOnManualClock();
  const receiver = await startReceiver();
  const [tenant, neighbour] = [await api.newTenant(), await api.newTenant()];
  for (const it of [tenant, neighbour]) await it.addEndpoint({ url: receiver.url });
  await tenant.publishMany(count, () => ({ text: "hay ".repeat(2000) }));
  await tenant.untilNonePending();
  const roundTrip = async () => {
    const { id } = await neighbour.publish({}, "other");
    await receiver.until((requests) => requests.at(-1)?.headers["webhook-id"] === id);
  };
  return { api, clock, database: server.services.database, tenant, roundTrip };
}

describe("publishes and deliveries go on", () => {
  it("during a search, however long", async () => {
    const { api, database, tenant, roundTrip } = await setUp(250);
    // The clock stands still and the first page repeats, so the search cannot end until it is let.
    const scan = database.scan.bind(database);
    const scans = vi.spyOn(database, "scan");
    scans.mockImplementation((query) => scan(scans.mock.calls[0]?.[0] ?? query));
    let hasEnded = false;
    const search = api.ok("GET", `${tenant.path}/deliveries?q=needle`).finally(() => {
      hasEnded = true;
    });

    for (const pages of [2, 4, 6]) {
      await eventually(() => expect(scans.mock.calls.length).toBeGreaterThan(pages));
      await roundTrip();
    }
    expect(hasEnded).toBe(false);
    scans.mockRestore();
    expect(await search).toMatchObject({ data: [], next_cursor: null });
  });

  it.each(["a tenant's erasure", "a retention run"])(
    "between the small commits of %s",
    async (cause) => {
      const { api, clock, database, tenant, roundTrip } = await setUp(1200);
      const erasesEvents = (step: Step) =>
        "bulk" in step
          ? step.bulk.action === "delete" && step.bulk.table === "waybill.events"
          : step.text.includes("DELETE FROM waybill.events");
      const leftAtEachArrival = [1200];
      const commit = database.commit.bind(database);
      vi.spyOn(database, "commit").mockImplementation(async (steps) => {
        const results = await commit(steps);
        if (!steps.some(erasesEvents)) return results;
        await roundTrip();
        const left = sql`SELECT id FROM waybill.events WHERE type = 'invoice.paid'`;
        leftAtEachArrival.push((await database.read(left)).length);
        return results;
      });

      if (cause === "a retention run") clock.advance(31 * DAY);
      else await api.ok("DELETE", tenant.path);
      await eventually(() => expect(leftAtEachArrival.at(-1)).toBe(0));
      const erased = leftAtEachArrival.slice(1).map((left, at) => leftAtEachArrival[at] - left);
      expect(Math.max(...erased)).toBeLessThan(250);
    },
  );
});
