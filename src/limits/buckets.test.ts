import { expect, test } from "vitest";
import { ManualClock } from "../../test/support/manual-clock.js";
import { DAY } from "../base/clock.js";
import { Buckets } from "./buckets.js";

test("a bucket never holds more than its burst, and a clock that goes back costs it nothing", () => {
  const clock = new ManualClock();
  const buckets = new Buckets(clock, 0.1, 2);
  const takeThree = () => [buckets.take("a"), buckets.take("a"), buckets.take("a")];
  expect(takeThree()).toEqual([0, 0, 10]);
  clock.advance(DAY);
  expect(takeThree()).toEqual([0, 0, 10]);
  clock.advance(-DAY);
  expect(buckets.take("a")).toBe(10);
});

test("a flood of names pushes out the idle ones, and not one that is in use", () => {
  const buckets = new Buckets(new ManualClock(), 1, 1);
  buckets.take("idle");
  for (let index = 0; index < 60_000; index++) {
    buckets.take(`${index}`);
    buckets.take("busy");
  }
  expect([buckets.take("idle"), buckets.take("busy")]).toEqual([0, 1]);
});
