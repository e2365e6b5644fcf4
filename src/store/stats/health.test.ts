import { expect, it } from "vitest";
import { describeOnBoth } from "../../../test/support/databases.js";
import { type Latest, mergeLatest, readLatest } from "./health.js";

const KEY = { tenantRef: 1, endpointRef: 1 };

function failures(streak: number, failingSince: number, lastAt: number): Latest {
  const last = { lastAt, lastOutcome: "timeout", lastStatusCode: null };
  return { ...KEY, ...last, lastSuccessAt: null, streak, failingSince };
}

function success(lastAt: number): Latest {
  const last = { lastAt, lastOutcome: "succeeded", lastStatusCode: 204 };
  return { ...KEY, ...last, lastSuccessAt: lastAt, streak: 0, failingSince: null };
}

describeOnBoth("an endpoint's latest attempts", (open) => {
  it.each([
    ["failures add up", [failures(2, 1, 2), failures(3, 3, 4)], failures(5, 1, 4)],
    ["a success ends them", [failures(2, 1, 2), success(3)], success(3)],
    [
      "older failures that are written late change nothing",
      [success(3), failures(2, 1, 2)],
      success(3),
    ],
    [
      "an older success that is written late does not end them",
      [failures(2, 5, 6), success(3)],
      { ...failures(2, 5, 6), lastSuccessAt: 3 },
    ],
  ])("%s", async (_name, writes, expected) => {
    const database = await open();
    for (const latest of writes) await database.commit([mergeLatest([latest])]);
    expect(await readLatest(database, 1)).toEqual([expected]);
  });
});
