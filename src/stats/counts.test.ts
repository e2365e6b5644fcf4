import fc from "fast-check";
import { expect, it } from "vitest";
import { countDuration, noCounts, percentile, sumOf } from "./counts.js";

function counted(durations: number[]) {
  const counts = noCounts();
  for (const ms of durations) countDuration(counts, ms);
  return counts;
}

const durations = fc.array(fc.integer({ min: 0, max: 16_383 }), { minLength: 1 });

it("estimates a percentile within a factor of two or 8 ms, and never above the longest", () => {
  const property = fc.property(durations, fc.constantFrom(0.5, 0.95), (all, share) => {
    const exact = all.toSorted((a, b) => a - b)[Math.ceil(share * all.length) - 1] as number;
    const estimate = percentile(counted(all), share);
    expect(estimate).toBeGreaterThanOrEqual(exact < 8 ? 0 : exact / 2);
    expect(estimate).toBeLessThanOrEqual(Math.min(Math.max(exact * 2, 8), Math.max(...all)));
  });
  fc.assert(property, { seed: 1 });
});

it("is close where durations are spread evenly, and follows them past the last bin", () => {
  const even = counted(Array.from({ length: 1000 }, (_, ms) => ms));
  expect(percentile(even, 0.5)).toBeCloseTo(500, -1);
  expect(percentile(even, 0.95)).toBeCloseTo(950, -1);
  expect(percentile(counted([60_000]), 0.95)).toBe(60_000);
});

it("sums counts as if they had been counted together", () => {
  const property = fc.property(durations, durations, (a, b) => {
    expect(sumOf([counted(a), counted(b)])).toEqual(counted([...a, ...b]));
  });
  fc.assert(property, { seed: 1 });
});
