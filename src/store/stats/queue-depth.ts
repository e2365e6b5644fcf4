import { createdAt } from "../../base/ids.js";
import type { Database, Query } from "../database.js";
import { AT_ONCE, IS_FETCHED, IS_HELD, IS_UNCLAIMED } from "../queue.js";
import { and, sql } from "../sql.js";
import type { EndpointKey } from "./rollups.js";

/** Some of an endpoint's pending deliveries. */
export interface Depth extends EndpointKey {
  pending: number;
  oldestAt: number;
}

interface DepthRow extends EndpointKey {
  pending: number;
  firstDueAt: number | null;
  firstOrderedId: string | null;
  firstId: string | null;
  oldestId: string | null;
}

const OF_ENDPOINT = sql`p.endpoint_ref = e.ref AND p.epoch = e.epoch`;
const IN_LINE = sql`FROM waybill.pending p WHERE ${IS_UNCLAIMED} AND ${OF_ENDPOINT}`;

/**
 * A delivery that has not been tried is due when it was made, so the oldest is the first in the
 * queue, the first that is not requested or the first retry. Each is one step in an index. Only the
 * count walks the backlog, and the search among ordered ones, which fall due anew in their turn.
 */
const WAITING = sql`
  SELECT e.tenant_ref AS "tenantRef", e.ref AS "endpointRef",
    (SELECT count(*) ${IN_LINE}) AS pending,
    CASE WHEN e.due_at > ${AT_ONCE} THEN e.due_at
      ELSE (SELECT min(p.due_at) ${IN_LINE} AND p.due_at > ${AT_ONCE}) END AS "firstDueAt",
    (SELECT min(CAST(p.id AS text)) FROM waybill.pending p
      WHERE p.line IS NOT NULL AND ${OF_ENDPOINT}) AS "firstOrderedId",
    CASE WHEN e.due_at = ${AT_ONCE}
      THEN (SELECT CAST(p.id AS text) ${IN_LINE} ORDER BY p.due_at LIMIT 1) END AS "firstId",
    (SELECT CAST(p.id AS text) FROM waybill.pending p
      WHERE p.attempt_count > 0 AND ${OF_ENDPOINT} ORDER BY p.id LIMIT 1) AS "oldestId"
  FROM queues e WHERE e.due_at IS NOT NULL`;

function held(condition: Query): Query {
  return sql`
    SELECT e.tenant_ref, e.ref, count(*), NULL, NULL, NULL, min(CAST(p.id AS text))
    FROM waybill.pending p CROSS JOIN waybill.endpoints e WHERE ${OF_ENDPOINT} AND ${condition}
    GROUP BY e.tenant_ref, e.ref`;
}

/**
 * The pending deliveries of one tenant's endpoints, or of all. An endpoint has up to three rows: for
 * those that wait, those that nodes hold, and those that its receiver has fetched.
 */
export async function readDepths(
  database: Database,
  now: number,
  tenantRef?: number,
): Promise<Depth[]> {
  const ofTenant = and(tenantRef, (ref) => sql`e.tenant_ref = ${ref}`);
  const rows = await database.scan<DepthRow>(sql`
    WITH queues AS MATERIALIZED (
      SELECT e.ref, e.tenant_ref, e.epoch, (SELECT min(p.due_at) ${IN_LINE}) AS due_at
      FROM waybill.endpoints e WHERE e.deleted_at IS NULL ${ofTenant}
    )
    ${WAITING}
    UNION ALL ${held(sql`${IS_HELD} ${ofTenant}`)}
    UNION ALL ${held(sql`${IS_FETCHED} ${ofTenant}`)}`);
  const madeAt = (id: string | null): number => (id === null ? now : createdAt(id));
  return rows.map(({ tenantRef, endpointRef, pending, ...first }) => {
    const oldestAt = Math.min(
      first.firstDueAt ?? now,
      madeAt(first.firstOrderedId),
      madeAt(first.firstId),
      madeAt(first.oldestId),
    );
    return { tenantRef, endpointRef, pending, oldestAt };
  });
}

/** Whether any delivery is under way, or due and not held by a circuit. It may read the whole queue. */
export async function hasDueDeliveries(database: Database, now: number): Promise<boolean> {
  const rows = await database.scan(sql`
    SELECT 1 FROM waybill.pending p JOIN waybill.endpoints e ON e.ref = p.endpoint_ref
    WHERE NOT ${IS_UNCLAIMED} OR (p.due_at <= ${now} AND e.circuit <> 'open') LIMIT 1`);
  return rows.length > 0;
}
