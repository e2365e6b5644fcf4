import type { Bulk, Database, Step } from "./database.js";
import { PENDING_COLUMNS, type PendingDelivery, TOKEN, tokenOf } from "./queue.js";
import { sql } from "./sql.js";

/*
 * No node holds a fetched delivery. Its `claim` is minus the time of the fetch, which no start and
 * no takeover frees, and its `due_at` is when the acknowledgment is overdue.
 */
export const claimOfFetch = (fetchedAt: number): number => -fetchedAt;
export const fetchedAt = ({ claim }: PendingDelivery): number => -claim;

const MARK_FETCHED: Bulk = {
  action: "update",
  table: "waybill.pending",
  match: TOKEN,
  set: { claim: "integer", due_at: "integer" },
  onMiss: "report",
};

/** Reports the deliveries that another poll has taken since they were read. */
export function markFetched(
  deliveries: readonly PendingDelivery[],
  now: number,
  overdueAt: number,
): Step {
  const rows = deliveries.map((delivery) => [...tokenOf(delivery), claimOfFetch(now), overdueAt]);
  return { bulk: MARK_FETCHED, rows };
}

export async function readPending(
  database: Database,
  tenantRef: number,
  id: string,
): Promise<PendingDelivery | undefined> {
  const [row] = await database.read<PendingDelivery>(sql`
    SELECT ${PENDING_COLUMNS} FROM waybill.pending p
    WHERE p.tenant_ref = ${tenantRef} AND p.id = ${id}`);
  return row;
}

export function readUnacknowledged(
  database: Database,
  now: number,
  limit: number,
): Promise<(PendingDelivery & { tenantId: string })[]> {
  // As a join, PostgreSQL may start from the tenants, and so read the whole queue.
  const tenantId = sql`(SELECT id FROM waybill.tenants WHERE ref = p.tenant_ref AND erased_at IS NULL)`;
  return database.read(sql`
    SELECT ${PENDING_COLUMNS}, ${tenantId} AS "tenantId" FROM waybill.pending p
    WHERE p.claim < 0 AND p.due_at <= ${now} AND ${tenantId} IS NOT NULL
    LIMIT ${limit}`);
}
