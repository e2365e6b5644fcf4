import { behind, type Transition } from "../documents/rules/transition.js";

const EXHAUSTED_PERCENT = 100;

export interface Balance {
  readonly granted: number;
  readonly consumed: number;
}

export interface CreditReport extends Balance {
  readonly cycle_id: string;
}

/** Cycle ids have no order, so each cycle stands alone: no report of one can silence another. */
export interface Cycle extends CreditReport {
  /** The thresholds that have had their event, in increasing order. */
  readonly notified: readonly number[];
}

export interface CreditEvent {
  readonly type: "credit.threshold_reached" | "credit.exhausted";
  readonly data: CreditReport & { readonly threshold_percent: number };
}

/** Rounded down, and at most 100. In BigInt, since a hundredfold balance may not fit a double. */
export function percentConsumed({ granted, consumed }: Balance): number {
  if (consumed >= granted) return EXHAUSTED_PERCENT;
  return Number((BigInt(consumed) * 100n) / BigInt(granted));
}

function isBehind(report: Balance, known: Balance): boolean {
  const hasNews = report.granted > known.granted || report.consumed > known.consumed;
  return !hasNews && (report.granted < known.granted || report.consumed < known.consumed);
}

function thresholdsReached(balance: Balance, thresholds: readonly number[]): number[] {
  if (balance.granted === 0) return [EXHAUSTED_PERCENT];
  const percent = percentConsumed(balance);
  return [...thresholds, EXHAUSTED_PERCENT].filter((threshold) => threshold <= percent);
}

export function reportCredits(
  cycle: Cycle | undefined,
  report: CreditReport,
  thresholds: readonly number[],
): Transition<Cycle, CreditEvent> {
  if (cycle && isBehind(report, cycle)) return behind(cycle);
  const balance = {
    cycle_id: report.cycle_id,
    granted: Math.max(report.granted, cycle?.granted ?? 0),
    consumed: Math.max(report.consumed, cycle?.consumed ?? 0),
  };
  const notified = cycle?.notified ?? [];
  const due = thresholdsReached(balance, thresholds).filter((it) => !notified.includes(it));
  return {
    state: { ...balance, notified: [...notified, ...due].sort((a, b) => a - b) },
    applied: true,
    events: due.map((percent) => ({
      type: percent === EXHAUSTED_PERCENT ? "credit.exhausted" : "credit.threshold_reached",
      data: { ...balance, threshold_percent: percent },
    })),
  };
}
