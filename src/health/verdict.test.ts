import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../base/clock.js";
import type { Condition } from "../store/endpoints.js";
import { type Evidence, judge } from "./verdict.js";

const START = 100 * DAY;
const HEALTHY: Condition = {
  circuit: "closed",
  circuitSince: 0,
  failingSince: null,
  warnedAt: null,
  mailedAt: null,
};

function after(ms: number, given: Partial<Evidence>, before = HEALTHY, limit = 5 * DAY) {
  const quiet = { lastSuccessAt: null, isPull: false };
  const evidence = { ...quiet, failingSince: START, lastAt: START + ms, deliveries: 1 };
  return judge(before, { ...evidence, ...given }, START + ms, limit);
}

test("the circuit opens for 20 different deliveries over a minute, and for nothing less", () => {
  expect(after(MINUTE, { deliveries: 20 })?.condition.circuit).toBe("open");
  expect(after(MINUTE - 1, { deliveries: 20 })).toBeUndefined();
  expect(after(MINUTE, { deliveries: 19 })).toBeUndefined();
  expect(after(MINUTE, { deliveries: 20, isPull: true })).toBeUndefined();
  expect(after(MINUTE, { deliveries: 20, lastSuccessAt: START + 1 })).toBeUndefined();
});

test("a quiet endpoint is warned after an hour, and disabled only after time to act", () => {
  expect(after(HOUR - 1, {})).toBeUndefined();
  const early = after(HOUR, {});
  expect(early).toMatchObject({
    news: "failing",
    isMailed: true,
    condition: { circuit: "closed" },
  });
  expect(after(5 * DAY - 1, {}, early?.condition)).toBeUndefined();
  expect(after(5 * DAY, {}, early?.condition)?.news).toBe("disabled");
  expect(after(50 * DAY, {}, early?.condition, Number.POSITIVE_INFINITY)).toBeUndefined();

  const late = after(30 * DAY, {});
  expect(late?.news).toBe("failing");
  expect(after(31 * DAY, {}, late?.condition)).toBeUndefined();
});

test("an endpoint that flaps is mailed about once a day", () => {
  const mailed = { ...HEALTHY, mailedAt: START };
  expect(after(HOUR, {}, mailed)).toMatchObject({ news: "failing", isMailed: false });
  expect(after(DAY, {}, mailed)).toMatchObject({ news: "failing", isMailed: true });
});
