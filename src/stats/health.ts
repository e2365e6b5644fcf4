import type { Tenant } from "../directory/tenant.js";
import type { Database } from "../store/database.js";
import { type Latest, readLatest } from "../store/stats/health.js";
import { type Depth, readDepths } from "../store/stats/queue-depth.js";
import { readRecentCounts } from "../store/stats/rollups.js";
import { successRate } from "./counts.js";

/** An endpoint is failing after this many failures in a row. */
export const FAILING_STREAK = 3;
const HEALTHY_RATE = 0.95;

export interface Backlog {
  readonly pending: number;
  readonly oldestAt: number | null;
}

export interface Health {
  readonly endpointId: string;
  readonly isEnabled: boolean;
  readonly latest: Latest | undefined;
  readonly recent: { succeeded: number; failed: number };
  readonly backlog: Backlog;
}

export const NO_ATTEMPTS: Health["recent"] = { succeeded: 0, failed: 0 };

export function backlogOf(depths: readonly Depth[]): Backlog {
  let [pending, oldestAt] = [0, Number.POSITIVE_INFINITY];
  for (const depth of depths) {
    pending += depth.pending;
    oldestAt = Math.min(oldestAt, depth.oldestAt);
  }
  return { pending, oldestAt: pending === 0 ? null : oldestAt };
}

export function stateOf({
  isEnabled,
  latest,
  recent,
}: Health): "disabled" | "failing" | "degraded" | "idle" | "healthy" {
  const [streak, rate] = [latest?.streak ?? 0, successRate(recent)];
  if (!isEnabled) return "disabled";
  if (streak >= FAILING_STREAK) return "failing";
  if (streak > 0 || (rate ?? 1) < HEALTHY_RATE) return "degraded";
  return rate === null ? "idle" : "healthy";
}

/** Of each of the tenant's endpoints, newest first. */
export async function readHealth(
  database: Database,
  tenant: Tenant,
  now: number,
): Promise<Health[]> {
  const [latest, recent, depths] = await Promise.all([
    readLatest(database, tenant.ref),
    readRecentCounts(database, [tenant.ref], now),
    readDepths(database, now, tenant.ref),
  ]);
  return tenant.endpoints.toReversed().map(({ row, enabled }) => {
    const isIts = ({ endpointRef }: { endpointRef: number }): boolean => endpointRef === row.ref;
    return {
      endpointId: row.id,
      isEnabled: enabled,
      latest: latest.find(isIts),
      recent: recent.find(isIts) ?? NO_ATTEMPTS,
      backlog: backlogOf(depths.filter(isIts)),
    };
  });
}
