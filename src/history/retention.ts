import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, DAY, MINUTE, SECOND } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import { Conflict, type Database } from "../store/database.js";
import { eraseExpired, readOldEvents } from "../store/erasure.js";
import { EVENTS_PER_READ, inSmallSteps } from "./erase-step.js";

/** Often enough that nothing outlives its retention by more than a twentieth. */
export function sweepInterval(retentionDays: number): number {
  return Math.min(Math.max((retentionDays * DAY) / 20, SECOND), MINUTE);
}

async function sweep(database: Database, cutoff: number, signal: AbortSignal): Promise<boolean> {
  const range = { afterId: firstIdAt(0), beforeId: firstIdAt(cutoff + 1) };
  let hasErased = false;
  while (!signal.aborted) {
    const events = await readOldEvents(database, range, cutoff, EVENTS_PER_READ);
    for (const step of inSmallSteps(events.filter(({ expired }) => expired))) {
      const [first, last] = [step[0], step.at(-1)];
      if (!first || !last || signal.aborted) break;
      await database.commit(eraseExpired(first.id, last.id, cutoff)).catch((error: unknown) => {
        // The next sweep judges these events again.
        if (!(error instanceof Conflict)) throw error;
      });
      hasErased = true;
    }
    const lastOfFullRead = events[EVENTS_PER_READ - 1];
    if (!lastOfFullRead) break;
    range.afterId = lastOfFullRead.id;
  }
  return hasErased;
}

/** Erases each event once its last delivery has been finished for the retention period. */
export function retentionChore(database: Database, clock: Clock, days: number): ChoreDefinition {
  return {
    name: "retention",
    everyMs: sweepInterval(days),
    async run(signal) {
      const cutoff = Math.floor(clock.now() - days * DAY);
      if (await sweep(database, cutoff, signal)) await database.scrub();
    },
  };
}
