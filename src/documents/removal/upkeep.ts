import type { ChoreDefinition } from "../../base/chore.js";
import { type Clock, DAY, MINUTE } from "../../base/clock.js";
import { sweepInterval } from "../../history/retention.js";
import type { Database } from "../../store/database.js";
import { readUnchangedSince } from "../../store/documents/records.js";
import { readRemovals } from "../../store/documents/removals.js";
import { sweepLoosePdfs } from "../pdf/discard.js";
import type { Reports } from "../reports/reports.js";
import { Purge } from "./purge.js";
import { expiry } from "./remove.js";

const RECORDS_PER_STEP = 64;

export interface UpkeepParts {
  clock: Clock;
  database: Database;
  reports: Reports;
}

async function expire(parts: UpkeepParts, cutoff: number, signal: AbortSignal): Promise<void> {
  for (const kind of ["task", "document"] as const) {
    while (!signal.aborted) {
      const old = await readUnchangedSince(parts.database, kind, cutoff, RECORDS_PER_STEP);
      if (old.length === 0) break;
      await Promise.all(
        old.map(({ tenantId, id }) => parts.reports.submit(tenantId, expiry({ kind, id }, cutoff))),
      );
    }
  }
}

/** Tells whether there were any. */
async function finishRemovals(database: Database, signal: AbortSignal): Promise<boolean> {
  for (let hasPurged = false; ; hasPurged = true) {
    const removals = signal.aborted ? [] : await readRemovals(database, RECORDS_PER_STEP);
    const cause = removals[0]?.cause;
    if (!cause) return hasPurged;
    await new Purge(database, signal).finish(removals.filter((it) => it.cause === cause));
  }
}

/** Expires old tasks and documents, finishes removals, and deletes PDFs that no document has. */
export function documentUpkeepChore(
  parts: UpkeepParts,
  retentionDays: number | undefined,
): ChoreDefinition {
  const { clock, database } = parts;
  return {
    name: "document upkeep",
    everyMs: retentionDays ? sweepInterval(retentionDays) : MINUTE,
    async run(signal) {
      if (retentionDays) await expire(parts, Math.floor(clock.now() - retentionDays * DAY), signal);
      const hasPurged = await finishRemovals(database, signal);
      const hasSwept = await sweepLoosePdfs(database, clock.now(), signal);
      if (hasPurged || hasSwept) await database.scrub();
    },
  };
}
