import { firstIdAt } from "../base/ids.js";
import type { Database, Step } from "./database.js";
import type { EndpointRow } from "./endpoints.js";
import { backlogPlace, frontPlace } from "./lines.js";
import { IS_HELD, PARKED } from "./queue.js";
import { required, sql } from "./sql.js";

/** An endpoint whose backlog has yet to follow a change of `ordered`, from `afterId` on. */
export interface Realignment extends Pick<EndpointRow, "tenantRef" | "ref" | "version"> {
  tenantId: string;
  afterId: string;
}

export const REALIGNMENT_START = firstIdAt(0);

export function beginRealignment({ ref }: Pick<EndpointRow, "ref">): Step {
  return sql`UPDATE waybill.endpoints SET realign_after = ${REALIGNMENT_START} WHERE ref = ${ref}`;
}

export function readRealignments(database: Database): Promise<Realignment[]> {
  return database.read(sql`
    SELECT t.id AS "tenantId", e.tenant_ref AS "tenantRef", e.ref, e.version,
      e.realign_after AS "afterId"
    FROM waybill.endpoints e CROSS JOIN waybill.tenants t
    WHERE e.realign_after IS NOT NULL AND e.deleted_at IS NULL AND t.ref = e.tenant_ref`);
}

/** Whether a node holds a delivery of the endpoint that belongs in a line. */
export async function isAnyHeld(database: Database, { ref }: Realignment): Promise<boolean> {
  const held = await database.read(sql`
    SELECT 1 FROM waybill.pending
    WHERE ${IS_HELD} AND endpoint_ref = ${ref} AND kind IN ('first', 'recovery') LIMIT 1`);
  return held.length > 0;
}

/** The id of the tenant's `count`th next pending delivery, if it has that many. */
export async function readStepEnd(
  database: Database,
  { tenantRef, afterId }: Realignment,
  count: number,
): Promise<string | undefined> {
  const [row] = await database.read<{ id: string }>(sql`
    SELECT id FROM waybill.pending WHERE tenant_ref = ${tenantRef} AND id > ${afterId}
    ORDER BY id LIMIT 1 OFFSET ${count - 1}`);
  return row?.id;
}

/**
 * Puts older deliveries into the round's lines, or without a round only unparks them. Without a
 * `lastId`, it ends the work. Conflicts if the endpoint was edited, or another node took the step.
 */
export function realign(
  { tenantRef, ref, version, afterId }: Realignment,
  lastId: string | undefined,
  round: number | undefined,
): Step[] {
  const unpark = sql`UPDATE waybill.pending SET due_at = due_at % ${PARKED}`;
  const inStep = sql`
    tenant_ref = ${tenantRef} AND id > ${afterId}
    AND id <= ${lastId ?? firstIdAt(Number.POSITIVE_INFINITY)} AND endpoint_ref + 0 = ${ref}`;
  return [
    required(sql`
      UPDATE waybill.endpoints SET realign_after = ${lastId ?? null}
      WHERE ref = ${ref} AND version = ${version} AND realign_after = ${afterId}`),
    round === undefined
      ? sql`${unpark} WHERE ${inStep} AND due_at >= ${PARKED}`
      : sql`
        ${unpark}, place = ${backlogPlace(round)},
          line = (SELECT resource_id FROM waybill.events WHERE id = pending.event_id)
        WHERE ${inStep} AND kind IN ('first', 'recovery') AND coalesce(place, 0) < ${frontPlace(round)}`,
  ];
}
