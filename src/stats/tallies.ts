import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, MINUTE, SECOND } from "../base/clock.js";
import { Turns } from "../base/turns.js";
import type { Database } from "../store/database.js";
import type { AttemptResult } from "../store/results.js";
import { type Latest, MARKS_PER_TALLY, markOf, mergeLatest } from "../store/stats/health.js";
import { addCounts, type Counts, type EndpointKey, startOf } from "../store/stats/rollups.js";
import { countDuration, noCounts } from "./counts.js";

type Tally = Counts & Latest & { marks: string[] };

/** Each costs four rows. */
const TALLIES_PER_COMMIT = 1000;
/** Where more endpoints than that are busy, they take turns, and none waits longer than this. */
const MOST_TURNS = 10;

function newTally({ delivery: { tenantRef, endpointRef } }: AttemptResult): Tally {
  const latest = { lastAt: 0, lastOutcome: "", lastStatusCode: null, lastSuccessAt: null };
  return {
    tenantRef,
    endpointRef,
    ...noCounts(),
    ...latest,
    streak: 0,
    failingSince: null,
    marks: [],
  };
}

function count(tally: Tally, { delivery, attempt, status }: AttemptResult, now: number): void {
  countDuration(tally, attempt.durationMs);
  tally.lastAt = now;
  tally.lastOutcome = attempt.outcome;
  tally.lastStatusCode = attempt.statusCode;
  if (status === "succeeded") {
    tally.succeeded++;
    tally.lastSuccessAt = now;
    if (tally.streak > 0) tally.marks = [];
    tally.streak = 0;
    tally.failingSince = null;
  } else {
    tally.failed++;
    tally.streak++;
    tally.failingSince ??= now;
    const mark = markOf(delivery.id);
    if (tally.marks.length < MARKS_PER_TALLY && !tally.marks.includes(mark)) tally.marks.push(mark);
    if (status === "failed") tally.givenUp++;
  }
}

/**
 * Counts recorded attempts in memory, and adds them to the rollups every two seconds. A crash loses
 * the last counts from the statistics, and nothing from history.
 */
export class Tallies {
  /** By minute, then by endpoint. */
  readonly #minutes = new Map<number, Map<number, Tally>>();
  /** It shrinks only once nothing is left waiting. */
  #turnSize = TALLIES_PER_COMMIT;
  readonly #saves = new Turns();

  readonly chore: ChoreDefinition = {
    name: "statistics",
    everyMs: 2 * SECOND,
    run: () => this.#saveLongestWaiting(),
  };

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  add(results: readonly AttemptResult[]): void {
    if (results.length === 0) return;
    const now = this.clock.now();
    const minute = startOf(MINUTE, now);
    const tallies = this.#minutes.get(minute) ?? new Map<number, Tally>();
    this.#minutes.set(minute, tallies);
    for (const result of results) {
      let tally = tallies.get(result.delivery.endpointRef);
      if (!tally) {
        tally = newTally(result);
        tallies.set(tally.endpointRef, tally);
      }
      count(tally, result, now);
    }
  }

  /** Resolves once all that this node has counted, for those endpoints or for all, can be read. */
  save(isWanted: (endpoint: EndpointKey) => boolean = () => true): Promise<void> {
    return this.#saves.take("all", () => this.#write(isWanted));
  }

  #saveLongestWaiting(): Promise<void> {
    const waiting = [...this.#minutes.values()].reduce((sum, { size }) => sum + size, 0);
    this.#turnSize = Math.max(this.#turnSize, waiting / MOST_TURNS);
    let room = this.#turnSize;
    if (waiting <= room) this.#turnSize = TALLIES_PER_COMMIT;
    return this.save(() => room-- > 0);
  }

  /** A commit that fails may have been applied, so it is not tried again: nothing counts twice. */
  async #write(isWanted: (endpoint: EndpointKey) => boolean): Promise<void> {
    for (const [minute, tallies] of [...this.#minutes]) {
      // Nodes that lock rows in one order cannot deadlock.
      const wanted = [...tallies.values()]
        .filter(isWanted)
        .sort((a, b) => a.endpointRef - b.endpointRef);
      while (wanted.length > 0) {
        const taken = wanted.splice(0, TALLIES_PER_COMMIT);
        for (const { endpointRef } of taken) tallies.delete(endpointRef);
        if (tallies.size === 0) this.#minutes.delete(minute);
        await this.database.commit([addCounts(minute, taken), mergeLatest(taken)]);
      }
    }
  }
}
