import { type Bulk, Conflict, type Database, type Step } from "./database.js";
import type { EndpointRow } from "./endpoints.js";
import { IS_FETCHED, PENDING_COLUMNS, type PendingDelivery, TOKEN, tokenOf } from "./queue.js";
import { required, sql } from "./sql.js";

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
    WHERE ${IS_FETCHED} AND p.due_at <= ${now} AND ${tenantId} IS NOT NULL
    LIMIT ${limit}`);
}

/** What the limits of a pull endpoint are judged by. */
export interface Fetching {
  /** Requests that are fetched, and not yet acknowledged or timed out. */
  open: number;
  fetches: number;
  fetchedAt: number;
  /** What the last fetch left of the rate limit's bucket. */
  milliTokens: number | null;
}

export async function readFetching(
  database: Database,
  { ref }: Pick<EndpointRow, "ref">,
): Promise<Fetching> {
  const [row] = await database.read<Fetching>(sql`
    SELECT fetches, fetched_at AS "fetchedAt", fetch_milli_tokens AS "milliTokens",
      (SELECT count(*) FROM waybill.pending WHERE ${IS_FETCHED} AND endpoint_ref = ${ref}) AS open
    FROM waybill.endpoints WHERE ref = ${ref}`);
  if (!row) throw new Conflict();
  return row;
}

/** Conflicts if there has been another fetch since `fetches` was read. */
export function countFetch({ ref }: Pick<EndpointRow, "ref">, after: Fetching): Step {
  return required(sql`
    UPDATE waybill.endpoints
    SET fetches = fetches + 1, fetched_at = ${after.fetchedAt}, fetch_milli_tokens = ${after.milliTokens}
    WHERE ref = ${ref} AND fetches = ${after.fetches}`);
}
