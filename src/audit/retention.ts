import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, DAY, HOUR } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import { deleteSomeOldEntries, deleteSomeTenantEntries } from "../store/audit.js";
import type { Database } from "../store/database.js";
import { untilNoneLeft } from "../store/sql.js";

export const DEFAULT_AUDIT_DAYS = 365;

export function eraseAuditLog(
  database: Database,
  tenantRef: number,
  signal: AbortSignal,
): Promise<void> {
  return untilNoneLeft(database, [deleteSomeTenantEntries(tenantRef)], signal);
}

export function auditRetentionChore(
  database: Database,
  clock: Clock,
  days = DEFAULT_AUDIT_DAYS,
): ChoreDefinition {
  return {
    name: "audit retention",
    everyMs: HOUR,
    run: (signal) =>
      untilNoneLeft(database, [deleteSomeOldEntries(firstIdAt(clock.now() - days * DAY))], signal),
  };
}
