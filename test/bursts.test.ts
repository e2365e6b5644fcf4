import { expect, onTestFinished, test, vi } from "vitest";
import { watchArrivals } from "./support/bursts.js";

/** Eighty requests are noticed at once, two seconds after the watch began. */
function burstAfter(pass: (ms: number) => void) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const arrivals = watchArrivals();
  pass(2000);
  for (let count = 0; count < 80; count++) arrivals.note();
  arrivals.stop();
  return arrivals.largestBurst(40);
}

test("requests that reach an idle receiver at once are a burst", () => {
  expect(burstAfter((ms) => vi.advanceTimersByTime(ms))).toBeGreaterThan(75);
});

test("requests that piled up while the receiver stalled are none", () => {
  expect(burstAfter((ms) => void vi.spyOn(performance, "now").mockReturnValue(ms))).toBeLessThan(2);
});
