import { expect, test, vi } from "vitest";
import { ManualClock } from "../../test/support/manual-clock.js";
import type { Database } from "../store/database.js";
import { BacklogGauge } from "./backlog-gauge.js";

function gaugeOf(pending: number) {
  const clock = new ManualClock();
  const scan = vi.fn(async () => [{ pending, firstDueAt: 1, oldestId: null }]);
  return { clock, scan, gauge: new BacklogGauge({ scan } as unknown as Database, clock) };
}

test("a small backlog is counted at every scrape, but once for scrapes that overlap", async () => {
  const { gauge, scan } = gaugeOf(100);
  await Promise.all([gauge.read(), gauge.read()]);
  await gauge.read();
  expect(scan).toHaveBeenCalledTimes(2);
});

test("a million pending are counted every ten seconds, and a failure is not kept", async () => {
  const { gauge, scan, clock } = gaugeOf(1_000_000);
  scan.mockRejectedValueOnce(new Error("away"));
  await expect(gauge.read()).rejects.toThrow("away");
  await gauge.read();
  clock.advance(9999);
  expect(await gauge.read()).toEqual({ pending: 1_000_000, oldestAt: 1 });
  expect(scan).toHaveBeenCalledTimes(2);
  clock.advance(1);
  await gauge.read();
  expect(scan).toHaveBeenCalledTimes(3);
});
