import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, DAY, MINUTE } from "../base/clock.js";
import type { Database } from "../store/database.js";
import { untilNoneLeft } from "../store/sql.js";
import {
  deleteRollupsBefore,
  deleteTenantRollups,
  readStarts,
  SPANS,
  startOf,
} from "../store/stats/rollups.js";
import { MINUTES_KEPT_MS } from "./series.js";

const ROWS_PER_STEP = 2000;
/** Each holds a row for each of a tenant's endpoints. */
const BUCKETS_PER_STEP = 50;

/** Deletes each bucket once all of it is older than the retention period. */
export function rollupRetentionChore(
  database: Database,
  clock: Clock,
  days: number,
): ChoreDefinition {
  return {
    name: "statistics retention",
    everyMs: MINUTE,
    async run(signal) {
      for (const span of Object.values(SPANS)) {
        const keptMs = span === MINUTE ? Math.min(days * DAY, MINUTES_KEPT_MS) : days * DAY;
        const firstKept = { span, start: startOf(span, clock.now() - keptMs) };
        await untilNoneLeft(database, [deleteRollupsBefore(firstKept, ROWS_PER_STEP)], signal);
      }
    },
  };
}

export async function eraseRollups(
  database: Database,
  tenantRef: number,
  signal: AbortSignal,
): Promise<void> {
  for (const span of Object.values(SPANS)) {
    const starts = await readStarts(database, span);
    while (starts.length > 0 && !signal.aborted) {
      const some = starts.splice(0, BUCKETS_PER_STEP);
      await database.commit([deleteTenantRollups(tenantRef, span, some)]);
    }
  }
}
