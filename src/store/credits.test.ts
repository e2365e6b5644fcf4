import { expect, it } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import {
  listCycles,
  putCreditSettings,
  readCreditSettings,
  readCycles,
  saveCycle,
} from "./credits.js";
import { Conflict } from "./database.js";

const ids = new Ids(systemClock);

function newCycle(cycle_id: string) {
  const balance = { granted: Number.MAX_SAFE_INTEGER, consumed: 1, notified: [50] };
  return { cycle_id, ...balance, place: ids.next(), version: 0, updatedAt: Date.now() };
}

describeOnBoth("the credit store", (open) => {
  it("saves a cycle only over the version that was read", async () => {
    const database = await open();
    const cycle = newCycle("märz");
    await database.commit([saveCycle(1, cycle)]);
    await expect(database.commit([saveCycle(1, cycle)])).rejects.toThrow(Conflict);

    const change = saveCycle(1, { ...cycle, version: 1, consumed: 2 });
    const results = await Promise.allSettled([1, 2, 3].map(() => database.commit([change])));
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    expect(await readCycles(database, 1, ["märz", "april"])).toEqual([
      { ...cycle, version: 2, consumed: 2 },
    ]);
  });

  it("keeps each tenant's cycles and settings apart", async () => {
    const database = await open();
    const [first, second] = [newCycle("b"), newCycle("a")];
    await database.commit([saveCycle(1, first), saveCycle(1, second), saveCycle(2, newCycle("a"))]);
    await database.commit([putCreditSettings(1, "old"), putCreditSettings(1, "new")]);

    const idsBefore = async (place?: string) =>
      (await listCycles(database, 1, place, 9)).map(({ cycle_id }) => cycle_id);
    expect(await idsBefore()).toEqual(["a", "b"]);
    expect(await idsBefore(second.place)).toEqual(["b"]);
    expect(await readCreditSettings(database, 1)).toBe("new");
    expect(await readCreditSettings(database, 2)).toBeUndefined();
  });
});
