import type { Database, Lookup, Step } from "./database.js";
import { sql } from "./sql.js";

/** An endpoint as it stood at one version of its tenant. */
export interface PastEndpoint {
  endpointRef: number;
  disabledReason: string | null;
  isDeleted: number;
  settings: string;
}

/** An endpoint as it is, or as it was when it was deleted. */
export interface KnownEndpoint {
  ref: number;
  id: string;
  settings: string;
  createdAt: number;
  isDeleted: number;
  /** 1 if its history still reaches back to its creation. */
  hasWholeHistory: number;
}

const IS_DELETED = sql`CASE WHEN e.deleted_at IS NULL THEN 0 ELSE 1 END`;
const HISTORY_OF_E = sql`
  FROM waybill.endpoint_history h WHERE h.tenant_ref = e.tenant_ref AND h.endpoint_ref = e.ref`;

const AS_OF: Lookup<"tenantRef" | "endpointRef" | "tenantVersion"> = {
  arguments: { tenantRef: "integer", endpointRef: "integer", tenantVersion: "integer" },
  text: `
    SELECT endpoint_ref AS "endpointRef", disabled_reason AS "disabledReason",
      is_deleted AS "isDeleted", settings
    FROM waybill.endpoint_history
    WHERE tenant_ref = @tenantRef AND endpoint_ref = @endpointRef AND tenant_version <= @tenantVersion
    ORDER BY tenant_version DESC LIMIT 1`,
};

/**
 * Follows every change to a tenant's endpoints, in its commit. It copies those that changed, and
 * drops the copies that were already outdated when the oldest event that is still stored was matched.
 */
export function keepEndpointHistory(tenantRef: number): Step[] {
  const version = sql`(SELECT version FROM waybill.tenants WHERE ref = ${tenantRef})`;
  const oldestNeeded = sql`coalesce(
    (SELECT tenant_version FROM waybill.events WHERE tenant_ref = ${tenantRef} ORDER BY id LIMIT 1),
    ${version} - 1)`;
  return [
    sql`
      INSERT INTO waybill.endpoint_history
        (tenant_ref, endpoint_ref, tenant_version, version, disabled_reason, is_deleted, settings)
      SELECT e.tenant_ref, e.ref, ${version}, e.version, e.disabled_reason, ${IS_DELETED}, e.settings
      FROM waybill.endpoints e WHERE e.tenant_ref = ${tenantRef} AND e.version >
        coalesce((SELECT h.version ${HISTORY_OF_E} ORDER BY h.tenant_version DESC LIMIT 1), 0)`,
    sql`
      DELETE FROM waybill.endpoint_history AS outdated
      WHERE outdated.tenant_ref = ${tenantRef} AND EXISTS (
        SELECT 1 FROM waybill.endpoint_history h
        WHERE h.tenant_ref = outdated.tenant_ref AND h.endpoint_ref = outdated.endpoint_ref
          AND h.tenant_version > outdated.tenant_version AND h.tenant_version <= ${oldestNeeded})`,
  ];
}

/** The tenant's endpoints, newest first, with those that were deleted after a time. */
export function readKnownEndpoints(
  database: Database,
  tenantRef: number,
  deletedAfter: number,
): Promise<KnownEndpoint[]> {
  return database.read(sql`
    SELECT e.ref, e.id, e.settings, e.created_at AS "createdAt", ${IS_DELETED} AS "isDeleted",
      CASE WHEN (SELECT h.version ${HISTORY_OF_E} ORDER BY h.tenant_version LIMIT 1) = 1
        THEN 1 ELSE 0 END AS "hasWholeHistory"
    FROM waybill.endpoints e
    WHERE e.tenant_ref = ${tenantRef} AND (e.deleted_at IS NULL OR e.deleted_at > ${deletedAfter})
    ORDER BY e.ref DESC`);
}

/** Leaves out an endpoint whose history does not reach back to that version. */
export function readPastEndpoints(
  database: Database,
  tenantRef: number,
  tenantVersion: number,
  endpointRefs: readonly number[],
): Promise<PastEndpoint[]> {
  return database.readEach(
    AS_OF,
    endpointRefs.map((endpointRef) => ({ tenantRef, endpointRef, tenantVersion })),
  );
}
