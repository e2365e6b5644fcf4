import fc from "fast-check";
import { expect, test } from "vitest";
import { largestBurst } from "../../../test/support/bursts.js";
import { FULL, Pace } from "./pace.js";

test("requests keep to the rate when they are written, however long connections take", () => {
  const step = fc.record({ passesMs: fc.nat(3000), connects: fc.boolean() });
  const rates = fc.constantFrom(0.5, 1, 3, 10, 250);
  fc.assert(
    fc.property(rates, fc.array(step, { maxLength: 60 }), (rate, steps) => {
      const pace = new Pace(rate, FULL);
      const written: number[] = [];
      let [now, unsent] = [0, 0];
      for (const { passesMs, connects } of steps) {
        now += passesMs;
        for (; pace.waitMs(now) === 0; unsent++) pace.start();
        for (; connects && unsent > 0; unsent--) {
          pace.spend(now);
          written.push(now);
        }
      }
      expect(largestBurst(written, rate)).toBeLessThanOrEqual(Math.max(rate / 4, 1) + 1e-6);
    }),
    { seed: 1 },
  );
});

test.each([0.2, 7, 1000])("a backlog gets the whole of a rate of %d", (rate) => {
  const pace = new Pace(rate, { tokens: 0, at: 0 });
  let sent = 0;
  for (let now = pace.waitMs(0); now <= 60_000; now += pace.waitMs(now), sent++) {
    pace.start();
    pace.spend(now);
  }
  expect([60 * rate - 1, 60 * rate]).toContain(sent);
});
