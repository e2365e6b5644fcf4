import { expect, test, vi } from "vitest";
import { ManualClock } from "../../test/support/manual-clock.js";
import { BacklogGauge } from "./backlog-gauge.js";

function gaugeOf(pending: number) {
  const clock = new ManualClock();
  const count = vi.fn(async () => ({ pending, oldestAt: 1 }));
  return { clock, count, gauge: new BacklogGauge(count, clock) };
}

test("a small backlog is counted at every scrape, but once for scrapes that overlap", async () => {
  const { gauge, count } = gaugeOf(100);
  await Promise.all([gauge.read(), gauge.read()]);
  await gauge.read();
  expect(count).toHaveBeenCalledTimes(2);
});

test("a million pending are counted every ten seconds, and a failure is not kept", async () => {
  const { gauge, count, clock } = gaugeOf(1_000_000);
  count.mockRejectedValueOnce(new Error("away"));
  await expect(gauge.read()).rejects.toThrow("away");
  await gauge.read();
  clock.advance(9999);
  expect(await gauge.read()).toEqual({ pending: 1_000_000, oldestAt: 1 });
  expect(count).toHaveBeenCalledTimes(2);
  clock.advance(1);
  await gauge.read();
  expect(count).toHaveBeenCalledTimes(3);
});
