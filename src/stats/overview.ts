import type { Database } from "../store/database.js";
import { type FailingRow, readFailing } from "../store/stats/health.js";
import { type Depth, readDepths } from "../store/stats/queue-depth.js";
import { readRecentCounts } from "../store/stats/rollups.js";
import { countTenants, readTenantsByRef, type TenantRow } from "../store/tenants.js";
import { type Backlog, backlogOf, FAILING_STREAK, type Health, NO_ATTEMPTS } from "./health.js";

const TENANTS_LISTED = 20;
const ENDPOINTS_LISTED = 50;

export interface Overview {
  readonly tenantCount: number;
  readonly backlog: Backlog;
  readonly longest: { tenant: TenantRow; backlog: Backlog }[];
  readonly failing: { row: FailingRow; health: Health }[];
}

async function longestBacklogs(database: Database, depths: Depth[]): Promise<Overview["longest"]> {
  const pending = new Map<number, number>();
  for (const it of depths) pending.set(it.tenantRef, (pending.get(it.tenantRef) ?? 0) + it.pending);
  const longest = [...pending].sort(([, a], [, b]) => b - a).slice(0, TENANTS_LISTED);
  const refs = longest.map(([ref]) => ref);
  return (await readTenantsByRef(database, refs)).map((tenant) => ({
    tenant,
    backlog: backlogOf(depths.filter(({ tenantRef }) => tenantRef === tenant.ref)),
  }));
}

export async function readOverview(database: Database, now: number): Promise<Overview> {
  const [depths, rows, tenantCount] = await Promise.all([
    readDepths(database, now),
    readFailing(database, FAILING_STREAK, ENDPOINTS_LISTED),
    countTenants(database),
  ]);
  const tenantRefs = rows.map(({ tenantRef }) => tenantRef);
  const recent = rows.length === 0 ? [] : await readRecentCounts(database, tenantRefs, now);
  const failing = rows.map((row) => {
    const isIts = (it: { endpointRef: number }): boolean => it.endpointRef === row.endpointRef;
    const health = {
      endpointId: row.endpointId,
      isEnabled: true,
      latest: row,
      recent: recent.find(isIts) ?? NO_ATTEMPTS,
      backlog: backlogOf(depths.filter(isIts)),
    };
    return { row, health };
  });
  const longest = await longestBacklogs(database, depths);
  return { tenantCount, backlog: backlogOf(depths), longest, failing };
}
