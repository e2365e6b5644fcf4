import type { Database, Lookup, Step } from "./database.js";
import { and, required, sql } from "./sql.js";

/** The `tenantRef` of the platform's own keys. */
export const PLATFORM_REF = 0;

export interface KeyRow {
  id: string;
  role: string;
  /** JSON text. */
  name: string;
}

export interface KeyHolder {
  hash: string;
  id: string;
  role: string;
  tenantId: string | null;
}

const BY_HASH: Lookup<"hash"> = {
  arguments: { hash: "text" },
  text: `
    SELECT k.hash, k.id, k.role, t.id AS "tenantId"
    FROM waybill.api_keys k
    LEFT JOIN waybill.tenants t ON t.ref = k.tenant_ref AND t.erased_at IS NULL
    WHERE k.hash = @hash AND (k.tenant_ref = ${PLATFORM_REF} OR t.ref IS NOT NULL)`,
};

export function findKeyHolders(database: Database, hashes: string[]): Promise<KeyHolder[]> {
  return database.readEach(
    BY_HASH,
    hashes.map((hash) => ({ hash })),
  );
}

export function listKeys(
  database: Database,
  tenantRef: number,
  beforeId: string | undefined,
  limit: number,
): Promise<KeyRow[]> {
  return database.read(sql`
    SELECT id, role, name FROM waybill.api_keys
    WHERE tenant_ref = ${tenantRef} ${and(beforeId, (id) => sql`id < ${id}`)}
    ORDER BY id DESC LIMIT ${limit}`);
}

/** Conflicts if the same key exists. */
export function insertKey(tenantRef: number, { id, role, name }: KeyRow, hash: string): Step {
  return required(sql`
    INSERT INTO waybill.api_keys (id, tenant_ref, role, hash, name)
    VALUES (${id}, ${tenantRef}, ${role}, ${hash}, ${name}) ON CONFLICT DO NOTHING`);
}

/** Conflicts if there is no such key. */
export function deleteKey(tenantRef: number, id: string): Step {
  return required(sql`DELETE FROM waybill.api_keys WHERE tenant_ref = ${tenantRef} AND id = ${id}`);
}

export function deleteTenantKeys(tenantRef: number): Step {
  return sql`DELETE FROM waybill.api_keys WHERE tenant_ref = ${tenantRef}`;
}

export async function hasOperatorKey(database: Pick<Database, "read">): Promise<boolean> {
  const rows = await database.read(sql`
    SELECT 1 FROM waybill.api_keys WHERE tenant_ref = ${PLATFORM_REF} AND role = 'operator' LIMIT 1`);
  return rows.length > 0;
}
