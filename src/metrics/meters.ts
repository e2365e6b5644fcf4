import { createdAt } from "../base/ids.js";
import { OUTCOMES } from "../egress/outcome.js";
import type { AttemptResult } from "../store/results.js";

export class Histogram {
  /** One for each bound, and a last for what is above them all. Not cumulative. */
  readonly counts: number[];
  sumMs = 0;

  constructor(readonly boundsMs: readonly number[]) {
    this.counts = [...boundsMs.map(() => 0), 0];
  }

  observe(ms: number): void {
    let bin = 0;
    while (bin < this.boundsMs.length && ms > (this.boundsMs[bin] as number)) bin++;
    (this.counts[bin] as number)++;
    this.sumMs += ms;
  }
}

const QUICK_MS = [5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000];

function increase<Label>(counts: Map<Label, number>, label: Label): void {
  counts.set(label, (counts.get(label) ?? 0) + 1);
}

/** What this node has done since it started, in plain numbers: every event and attempt adds to it. */
export class Meters {
  events = 0;
  // A series that appears with its first count hides that count from a rate, so these start at 0.
  readonly attempts = new Map<string, number>(OUTCOMES.map((outcome) => [outcome, 0]));
  readonly finished = new Map<string, number>([
    ["succeeded", 0],
    ["failed", 0],
  ]);
  readonly answers = new Map([200, 202, 401, 429, 500, 503].map((status) => [status, 0]));
  readonly commitDuration = new Histogram([1, 2.5, ...QUICK_MS]);
  readonly attemptDuration = new Histogram([...QUICK_MS, 30_000, 60_000]);
  readonly firstAttemptDelay = new Histogram([...QUICK_MS, 60_000, 600_000, 3_600_000]);

  countCommit(events: number, ms: number): void {
    this.events += events;
    this.commitDuration.observe(ms);
  }

  countAttempt({ delivery, attempt, status }: AttemptResult): void {
    increase(this.attempts, attempt.outcome);
    if (status !== "pending") increase(this.finished, status);
    this.attemptDuration.observe(attempt.durationMs);
    if (delivery.attemptCount > 0) return;
    this.firstAttemptDelay.observe(Math.max(attempt.startedAt - createdAt(delivery.id), 0));
  }

  countAnswer(status: number): void {
    increase(this.answers, status);
  }
}
