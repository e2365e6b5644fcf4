import type { Database, Query, Step } from "./database.js";
import { idsWithin, type Period } from "./events.js";
import { PLATFORM_REF } from "./keys.js";
import { and, sql } from "./sql.js";

const ROWS_PER_STEP = 1000;

interface Content {
  id: string;
  action: string;
  targetId: string;
  /** JSON text, as is `changes`. */
  actor: string;
  changes: string;
}

export interface AuditRow extends Content {
  tenantId: string | null;
  /** JSON text. Null, as is `keyOwnerRef`, where no stored key was used. */
  keyName: string | null;
  keyOwnerRef: number | null;
}

export interface AuditFilters extends Period {
  tenantRef?: number | undefined;
  action?: string | undefined;
  targetId?: string | undefined;
  beforeId?: string | undefined;
}

/** It copies the key's name, which has to outlast the key. */
export function insertAuditEntry(
  entry: Content & { tenant: number | Query; keyId: string | null },
): Step {
  const { id, tenant, action, targetId, actor, keyId, changes } = entry;
  const key = sql`FROM waybill.api_keys WHERE id = ${keyId}`;
  return sql`
    INSERT INTO waybill.audit_log
      (id, tenant_ref, action, target_id, actor, key_name, key_owner_ref, changes)
    VALUES (${id}, ${tenant}, ${action}, ${targetId}, ${actor},
      (SELECT name ${key}), (SELECT tenant_ref ${key}), ${changes})`;
}

export function listAuditEntries(
  database: Database,
  { tenantRef, action, targetId, since, until, beforeId }: AuditFilters,
  limit: number,
): Promise<AuditRow[]> {
  return database.scan(sql`
    SELECT a.id, t.id AS "tenantId", a.action, a.target_id AS "targetId", a.actor,
      a.key_name AS "keyName", a.key_owner_ref AS "keyOwnerRef", a.changes
    FROM waybill.audit_log a
    LEFT JOIN waybill.tenants t ON t.ref = a.tenant_ref AND t.erased_at IS NULL
    WHERE (a.tenant_ref = ${PLATFORM_REF} OR t.ref IS NOT NULL)
      ${and(tenantRef, (ref) => sql`a.tenant_ref = ${ref}`)}
      ${and(action, (name) => sql`a.action = ${name}`)}
      ${and(targetId, (id) => sql`a.target_id = ${id}`)}
      ${idsWithin(sql`a.id`, { since, until }, beforeId)}
    ORDER BY a.id DESC LIMIT ${limit}`);
}

function deleteSome(condition: Query): Step {
  return sql`
    DELETE FROM waybill.audit_log WHERE id IN
      (SELECT id FROM waybill.audit_log WHERE ${condition} ORDER BY id LIMIT ${ROWS_PER_STEP})`;
}

export function deleteSomeOldEntries(beforeId: string): Step {
  return deleteSome(sql`id < ${beforeId}`);
}

export function deleteSomeTenantEntries(tenantRef: number): Step {
  return deleteSome(sql`tenant_ref = ${tenantRef}`);
}
