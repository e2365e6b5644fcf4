import { expect, it } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { resultOf } from "../../test/support/rows.js";
import { DAY, systemClock } from "../base/clock.js";
import { sql } from "../store/sql.js";
import { Tallies } from "./tallies.js";

const clock = { ...systemClock, now: () => DAY };
const successes = (endpoints: number) =>
  Array.from({ length: endpoints }, (_, endpointRef) =>
    resultOf({ tenantRef: 1, endpointRef } as never, "succeeded"),
  );

describeOnBoth("with very many busy endpoints", (open) => {
  it("they are saved in turns, and every attempt is counted once", async () => {
    const database = await open();
    const tallies = new Tallies(database, clock);
    const saved = async () =>
      (
        await database.scan(sql`
          SELECT count(*) AS endpoints, CAST(sum(succeeded) AS bigint) AS attempts
          FROM waybill.rollups WHERE span = ${DAY}`)
      )[0];

    for (const endpoints of [1000, 2000, 2500]) {
      tallies.add(successes(2500));
      await tallies.chore.run(new AbortController().signal);
      expect(await saved()).toMatchObject({ endpoints });
    }
    await tallies.save();
    expect(await saved()).toEqual({ endpoints: 2500, attempts: 7500 });
  });
});
