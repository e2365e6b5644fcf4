import type { Counts } from "../store/stats/rollups.js";
import { LATENCY_COLUMNS } from "../store/stats/tables.js";

/** The first bin ends at 2 to this power, in milliseconds. Each later one ends at twice that. */
const FIRST_POWER = 3;
const LAST_BIN = LATENCY_COLUMNS.length - 1;

export function noCounts(): Counts {
  const histogram = LATENCY_COLUMNS.map(() => 0);
  return { longestMs: 0, totalMs: 0, succeeded: 0, failed: 0, givenUp: 0, histogram };
}

export function countDuration(counts: Counts, ms: number): void {
  const bin = Math.min(32 - Math.clz32(ms >> FIRST_POWER), LAST_BIN);
  (counts.histogram[bin] as number)++;
  counts.totalMs += ms;
  if (ms > counts.longestMs) counts.longestMs = ms;
}

export function sumOf(all: Iterable<Counts>): Counts {
  const sum = noCounts();
  for (const counts of all) {
    sum.longestMs = Math.max(sum.longestMs, counts.longestMs);
    sum.totalMs += counts.totalMs;
    sum.succeeded += counts.succeeded;
    sum.failed += counts.failed;
    sum.givenUp += counts.givenUp;
    for (const [bin, count] of counts.histogram.entries()) (sum.histogram[bin] as number) += count;
  }
  return sum;
}

export function successRate({
  succeeded,
  failed,
}: Pick<Counts, "succeeded" | "failed">): number | null {
  return succeeded + failed === 0 ? null : succeeded / (succeeded + failed);
}

/** Takes the durations in a bin to be spread evenly over it. */
export function percentile({ histogram, longestMs }: Counts, share: number): number {
  let rank = Math.ceil(share * histogram.reduce((sum, count) => sum + count, 0));
  for (const [bin, count] of histogram.entries()) {
    if (count > 0 && rank <= count) {
      const end = 2 ** (bin + FIRST_POWER);
      const low = bin === 0 ? 0 : end / 2;
      const high = bin === LAST_BIN ? longestMs : Math.min(end, longestMs);
      return Math.round(low + ((high - low) * rank) / count);
    }
    rank -= count;
  }
  return longestMs;
}
