import { DAY } from "../base/clock.js";
import { invalid } from "../base/refusal.js";
import type { Period } from "../store/events.js";
import { SPANS, startOf } from "../store/stats/rollups.js";

export type Interval = keyof typeof SPANS;

export const MINUTES_KEPT_MS = 2 * DAY;
/** A month of hours. */
const MAX_BUCKETS = 750;
/** A week of hours, or three hours of minutes. */
const DEFAULT_MAX_BUCKETS = 200;

export interface Series {
  readonly interval: Interval;
  readonly span: number;
  /** At least one. */
  readonly starts: number[];
}

/** The whole buckets that cover the period. Left to choose, it takes the finest that suit a chart. */
export function seriesOf(period: Period, wanted: Interval | undefined, now: number): Series {
  // An attempt that was counted in this very millisecond belongs in the last bucket.
  const until = period.until ?? now + 1;
  const since = period.since ?? until - DAY;
  if (since > until) throw invalid("since must not be in the future.").about("since");
  const lengthIn = (span: number): number =>
    Math.max(Math.ceil((until - startOf(span, since)) / span), 1);
  const hasMinutes = since >= now - MINUTES_KEPT_MS;
  const finer: Interval[] = hasMinutes ? ["minute", "hour"] : ["hour"];
  const interval =
    wanted ?? finer.find((it) => lengthIn(SPANS[it]) <= DEFAULT_MAX_BUCKETS) ?? "day";

  const span = SPANS[interval];
  const length = lengthIn(span);
  if (interval === "minute" && !hasMinutes) {
    throw invalid("Minutes are kept for two days. Give a later since, or a longer interval.");
  }
  if (length > MAX_BUCKETS) {
    throw invalid(
      `The period has ${length} ${interval}s, and the limit is ${MAX_BUCKETS}. Give a later since, or a longer interval.`,
    );
  }
  const starts = Array.from({ length }, (_, index) => startOf(span, since) + index * span);
  return { interval, span, starts };
}
