import type { ChoreDefinition } from "../base/chore.js";
import { SECOND } from "../base/clock.js";
import type { Database } from "../store/database.js";
import { readBacklogs } from "../store/queue.js";
import { moveCancelledToHistory, readCancelled } from "../store/results.js";
import { whileMore } from "../store/sql.js";

const STEP = 500;

/** A delivery is cancelled the moment that its endpoint's epoch rises. This tidies up afterwards. */
export function cancellationChore(database: Database): ChoreDefinition {
  async function moveSome(tenantRef: number, endpointRef: number): Promise<boolean> {
    const cancelled = await readCancelled(database, tenantRef, endpointRef, STEP);
    if (cancelled.length > 0) await database.commit(moveCancelledToHistory(cancelled));
    return cancelled.length === STEP;
  }

  return {
    name: "cancellation",
    everyMs: 2 * SECOND,
    restsWhenSlow: true,
    async run(signal) {
      for (const { tenantRef, endpointRef, hasCancelled } of await readBacklogs(database)) {
        if (hasCancelled) await whileMore(() => moveSome(tenantRef, endpointRef), signal);
      }
    },
  };
}
