import type { Database, Lookup, Query, Step } from "./database.js";
import { required, sql } from "./sql.js";

/** What Waybill has concluded from an endpoint's attempts. */
export interface Condition {
  circuit: "closed" | "open" | "recovering";
  circuitSince: number;
  /** The first failure of trouble that has been announced, and that no success has ended. */
  failingSince: number | null;
  /** When that trouble was announced. Enabling the endpoint, or changing its URL, forgets it. */
  warnedAt: number | null;
  /** When the tenant's contact was last mailed about trouble. */
  mailedAt: number | null;
}

export interface EndpointRow extends Condition {
  ref: number;
  tenantRef: number;
  id: string;
  /** Rises with every change. */
  version: number;
  /** Raising it cancels, at once, every pending delivery that was made under a lower one. */
  epoch: number;
  /** Null while the endpoint is enabled. */
  disabledReason: string | null;
  /** 1 until its backlog has followed a change of `ordered`. */
  isRealigning: number;
  settings: string;
  sealed: string;
  createdAt: number;
  updatedAt: number;
}

export type EndpointContent = Pick<EndpointRow, "disabledReason" | "settings" | "sealed">;
type Identity = Pick<EndpointRow, "tenantRef" | "ref">;

const BY_TENANT: Lookup<"tenant"> = {
  arguments: { tenant: "integer" },
  text: `
    SELECT ref, tenant_ref AS "tenantRef", id, version, epoch, disabled_reason AS "disabledReason",
      circuit, circuit_since AS "circuitSince", failing_since AS "failingSince",
      warned_at AS "warnedAt", mailed_at AS "mailedAt",
      CASE WHEN realign_after IS NULL THEN 0 ELSE 1 END AS "isRealigning",
      settings, sealed, created_at AS "createdAt", updated_at AS "updatedAt"
    FROM waybill.endpoints WHERE tenant_ref = @tenant AND deleted_at IS NULL ORDER BY ref`,
};

export function readEndpoints(
  database: Database,
  tenantRefs: readonly number[],
): Promise<EndpointRow[]> {
  return database.readEach(
    BY_TENANT,
    tenantRefs.map((tenant) => ({ tenant })),
  );
}

const is = ({ tenantRef, ref }: Identity): Query => sql`tenant_ref = ${tenantRef} AND ref = ${ref}`;
const cancellingPending = (now: number): Query => sql`epoch = epoch + 1, cancelled_at = ${now}`;

export function insertEndpoint(
  tenantRef: number,
  id: string,
  { disabledReason, settings, sealed }: EndpointContent,
  now: number,
  isPull = false,
): Step {
  return sql`
    INSERT INTO waybill.endpoints
      (tenant_ref, id, is_pull, version, epoch,
        disabled_reason, settings, sealed, created_at, updated_at)
    VALUES (${tenantRef}, ${id}, ${Number(isPull)}, 1, 1,
      ${disabledReason}, ${settings}, ${sealed}, ${now}, ${now})`;
}

export function updateEndpoint(
  endpoint: Identity,
  { disabledReason, settings, sealed }: EndpointContent,
  now: number,
): Step {
  return sql`
    UPDATE waybill.endpoints
    SET version = version + 1, disabled_reason = ${disabledReason}, settings = ${settings},
      sealed = ${sealed}, updated_at = ${now}
    WHERE ${is(endpoint)}`;
}

export function setCondition(endpoint: Identity, condition: Condition): Step {
  const { circuit, circuitSince, failingSince, warnedAt, mailedAt } = condition;
  return sql`
    UPDATE waybill.endpoints
    SET circuit = ${circuit}, circuit_since = ${circuitSince}, failing_since = ${failingSince},
      warned_at = ${warnedAt}, mailed_at = ${mailedAt}
    WHERE ${is(endpoint)}`;
}

export function cancelPending(endpoint: Identity, now: number): Step {
  return sql`UPDATE waybill.endpoints SET ${cancellingPending(now)} WHERE ${is(endpoint)}`;
}

/** Conflicts if the endpoint has been changed since: the reason may no longer hold. */
export function disableEndpoint(
  endpoint: Identity & Pick<EndpointRow, "version">,
  reason: string,
  now: number,
): Step {
  return required(sql`
    UPDATE waybill.endpoints
    SET version = version + 1, disabled_reason = ${reason}, updated_at = ${now}, circuit = 'closed',
      ${cancellingPending(now)}
    WHERE ${is(endpoint)} AND version = ${endpoint.version}`);
}

/** The row stays, without its secrets, so that history can still name the endpoint. */
function markDeleted(which: Query, now: number): Step {
  return sql`
    UPDATE waybill.endpoints
    SET version = version + 1, deleted_at = ${now}, sealed = '', ${cancellingPending(now)}
    WHERE ${which} AND deleted_at IS NULL`;
}

export function deleteEndpoint(endpoint: Identity, now: number): Step {
  return markDeleted(is(endpoint), now);
}

export function deleteTenantEndpoints(tenantRef: number, now: number): Step {
  return markDeleted(sql`tenant_ref = ${tenantRef}`, now);
}
