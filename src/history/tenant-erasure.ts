import { eraseAuditLog } from "../audit/retention.js";
import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, MINUTE } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import { eraseRollups } from "../stats/upkeep.js";
import type { Database } from "../store/database.js";
import {
  dropTenantRow,
  eraseEvents,
  eraseSmallTenantRows,
  readErasedTenants,
  readTenantEvents,
} from "../store/erasure.js";
import { EVENTS_PER_READ, inSmallSteps } from "./erase-step.js";

/** A commit on another node may land just after the mark, so the mark stays for one more pass. */
const MARK_KEPT_MS = MINUTE;

async function eraseHistory(database: Database, ref: number, signal: AbortSignal): Promise<void> {
  let afterId: string | undefined = firstIdAt(0);
  while (afterId) {
    const events = await readTenantEvents(database, ref, afterId, EVENTS_PER_READ);
    for (const step of inSmallSteps(events)) {
      if (signal.aborted) return;
      await database.commit(eraseEvents(step.map(({ id }) => id)));
    }
    afterId = events[EVENTS_PER_READ - 1]?.id;
  }
}

/** Erases all that the tenants which are marked as erased still hold. */
export function tenantErasureChore(
  database: Database,
  clock: Clock,
  eraseDocuments: (tenantRef: number, signal: AbortSignal) => Promise<void>,
): ChoreDefinition {
  return {
    name: "tenant erasure",
    everyMs: MARK_KEPT_MS,
    async run(signal) {
      const tenants = await readErasedTenants(database);
      for (const { ref, erasedAt } of tenants) {
        const isLastPass = clock.now() - erasedAt >= MARK_KEPT_MS;
        await eraseHistory(database, ref, signal);
        await eraseDocuments(ref, signal);
        await eraseAuditLog(database, ref, signal);
        await eraseRollups(database, ref, signal);
        if (signal.aborted) return;
        const steps = eraseSmallTenantRows(ref);
        await database.commit(isLastPass ? [...steps, dropTenantRow(ref)] : steps);
      }
      if (tenants.length > 0) await database.scrub();
    },
  };
}
