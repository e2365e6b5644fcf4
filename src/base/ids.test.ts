import { expect, it } from "vitest";
import { ManualClock } from "../../test/support/manual-clock.js";
import { createdAt, firstIdAt, Ids } from "./ids.js";

it("makes version 7 UUIDs that only increase, even if the clock stands still or goes back", () => {
  const clock = new ManualClock();
  const ids = new Ids(clock);
  const made = [0, 1, -5000, 10_000].flatMap((step) => {
    clock.advance(step);
    return Array.from({ length: 5000 }, () => ids.next());
  });

  expect(
    made.filter((id) => !/^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/.test(id)),
  ).toEqual([]);
  expect(made.toSorted()).toEqual(made);
  expect(new Set(made.map((id) => id.slice(0, 24))).size).toBe(made.length);
  expect(new Set(made.map((id) => id.slice(24))).size).toBe(made.length);
});

it("puts an id's time where createdAt and firstIdAt find it", () => {
  const clock = new ManualClock();
  const id = new Ids(clock).next();
  expect(createdAt(id)).toBe(clock.now());
  expect([firstIdAt(clock.now()) < id, id < firstIdAt(clock.now() + 1)]).toEqual([true, true]);
});
