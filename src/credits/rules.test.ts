import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { assertMatchesCatalogue } from "../../test/support/catalogue.js";
import { type Cycle, reportCredits } from "./rules.js";

type Step = [granted: number, consumed: number, thresholds?: number[]];

/** The thresholds that each report announces, or `behind`. */
function play(...steps: Step[]) {
  let cycle: Cycle | undefined;
  const caused = steps.map(([granted, consumed, thresholds = [50, 90]]) => {
    const result = reportCredits(cycle, { cycle_id: "c", granted, consumed }, thresholds);
    cycle = result.state;
    for (const { type, data } of result.events) {
      assertMatchesCatalogue(type, data);
      expect(type === "credit.exhausted").toBe(data.threshold_percent === 100);
    }
    return result.applied ? result.events.map(({ data }) => data.threshold_percent) : "behind";
  });
  return { caused, cycle };
}

describe("reportCredits", () => {
  it("announces a threshold when it is reached exactly, and once", () => {
    const { caused } = play([200, 99], [200, 100], [200, 100], [200, 199], [200, 200], [200, 250]);
    expect(caused).toEqual([[], [50], [], [90], [100], []]);
  });

  it("announces every threshold that one report passes, lowest first", () => {
    expect(play([10, 11, [1, 25, 75, 99]]).caused).toEqual([[1, 25, 75, 99, 100]]);
  });

  it("announces only exhaustion when nothing was granted, and warns after a top-up", () => {
    expect(play([0, 0], [0, 5], [10, 5], [10, 10]).caused).toEqual([[100], [], [50], [90]]);
  });

  it("repeats no notice after a top-up", () => {
    expect(play([10, 10], [100, 10], [100, 100]).caused).toEqual([[50, 90, 100], [], []]);
  });

  it("keeps the highest of each number, and judges by those", () => {
    const { caused, cycle } = play([200, 80], [100, 70], [100, 95]);
    expect(caused).toEqual([[], "behind", []]);
    expect(cycle).toMatchObject({ granted: 200, consumed: 95 });
  });

  it("applies changed thresholds from the next report that is not behind", () => {
    const changed = [50, 55, 70];
    const { caused } = play([100, 60], [100, 59, changed], [100, 60, changed], [100, 95]);
    expect(caused).toEqual([[50], "behind", [55], [90]]);
  });

  it("is exact where floating point is not", () => {
    expect(play([100, 29, [29, 57]], [100, 57, [29, 57]]).caused).toEqual([[29], [57]]);
    const most = Number.MAX_SAFE_INTEGER;
    const justShort = 8_106_479_329_266_891;
    const { caused } = play([most, justShort], [most, justShort + 1], [most, most - 1]);
    expect(caused).toEqual([[50], [90], []]);
  });

  it("in any order and repetition, causes each notice once, none early, and misses none", () => {
    const amount = fc.oneof(fc.nat(20), fc.nat(1000), fc.maxSafeNat());
    const thresholds = fc.uniqueArray(fc.integer({ min: 1, max: 99 }), {
      minLength: 2,
      maxLength: 4,
    });
    const reports = fc.array(fc.tuple(amount, amount), { minLength: 1, maxLength: 12 });
    const property = fc.property(reports, thresholds, (pairs, unsorted) => {
      const chosen = unsorted.toSorted((a, b) => a - b);
      const steps = [...pairs, ...pairs.toReversed()].map(([g, c]): Step => [g, c, chosen]);
      const { caused, cycle } = play(...steps);

      const due = new Set<number>();
      let [granted, consumed] = [0n, 0n];
      steps.forEach(([g, c], index) => {
        if (g > granted) granted = BigInt(g);
        if (c > consumed) consumed = BigInt(c);
        const fresh = (granted === 0n ? [100] : [...chosen, 100]).filter(
          (percent) => !due.has(percent) && consumed * 100n >= granted * BigInt(percent),
        );
        for (const percent of fresh) due.add(percent);
        expect(caused[index] === "behind" ? [] : caused[index]).toEqual(fresh);
      });
      expect(cycle).toMatchObject({ granted: Number(granted), consumed: Number(consumed) });
    });
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
