import type { Bulk, Database, Lookup, Query, Step } from "./database.js";
import { and, required, sql } from "./sql.js";

export interface TenantRow {
  ref: number;
  id: string;
  /** Rises with every change to the tenant or to one of its endpoints. */
  version: number;
  details: string;
  createdAt: number;
  updatedAt: number;
}

export type TenantVersion = Pick<TenantRow, "ref" | "version">;

const SELECT_TENANTS = sql`
  SELECT ref, id, version, details, created_at AS "createdAt", updated_at AS "updatedAt"
  FROM waybill.tenants WHERE erased_at IS NULL`;

const BY_ID: Lookup<"id"> = {
  arguments: { id: "text" },
  text: `${SELECT_TENANTS.text} AND id = @id`,
};

const BY_REF: Lookup<"ref"> = {
  arguments: { ref: "integer" },
  text: `${SELECT_TENANTS.text} AND ref = @ref`,
};

const CHECK_VERSIONS: Bulk = {
  action: "check",
  table: "waybill.tenants",
  match: { ref: "integer", version: "integer" },
  onMiss: "conflict",
  // Every commit of events checks. A change outlasts the cache lease, which began before the check.
  lockFree: true,
  hasOneIndex: true,
};

export function readTenants(database: Database, ids: readonly string[]): Promise<TenantRow[]> {
  return database.readEach(
    BY_ID,
    ids.map((id) => ({ id })),
  );
}

export function readTenantsByRef(
  database: Database,
  refs: readonly number[],
): Promise<TenantRow[]> {
  return database.readEach(
    BY_REF,
    refs.map((ref) => ({ ref })),
  );
}

export async function countTenants(database: Database): Promise<number> {
  const [row] = await database.scan<{ count: number }>(
    sql`SELECT count(*) AS count FROM waybill.tenants WHERE erased_at IS NULL`,
  );
  return row?.count ?? 0;
}

export function listTenants(
  database: Database,
  beforeRef: number | undefined,
  limit: number,
): Promise<TenantRow[]> {
  return database.read(sql`
    ${SELECT_TENANTS} ${and(beforeRef, (ref) => sql`ref < ${ref}`)}
    ORDER BY ref DESC LIMIT ${limit}`);
}

export function insertTenant(id: string, details: string, now: number): Step {
  return required(sql`
    INSERT INTO waybill.tenants (id, version, details, created_at, updated_at)
    VALUES (${id}, 1, ${details}, ${now}, ${now}) ON CONFLICT DO NOTHING`);
}

/** For a step that follows the tenant's insertion in one commit. */
export function refOfTenant(id: string): Query {
  return sql`(SELECT ref FROM waybill.tenants WHERE id = ${id} AND erased_at IS NULL)`;
}

export function updateTenantDetails(ref: number, details: string, now: number): Step {
  return sql`UPDATE waybill.tenants SET details = ${details}, updated_at = ${now} WHERE ref = ${ref}`;
}

export function markTenantErased(ref: number, now: number): Step {
  return sql`UPDATE waybill.tenants SET erased_at = ${now}, details = '{}' WHERE ref = ${ref}`;
}

/** Conflicts if any of the tenants has changed since it was read. */
export function checkVersions(tenants: Iterable<TenantVersion>): Step {
  return { bulk: CHECK_VERSIONS, rows: Array.from(tenants, ({ ref, version }) => [ref, version]) };
}

/** Conflicts if the tenant has changed since it was read, so its changes happen one at a time. */
export function advanceVersion({ ref, version }: TenantVersion): Step {
  return required(sql`
    UPDATE waybill.tenants SET version = version + 1 WHERE ref = ${ref} AND version = ${version}`);
}

/** Outdates what any node remembers of the tenant, whatever its version is by now. */
export function outdateTenant(ref: number): Step {
  return sql`UPDATE waybill.tenants SET version = version + 1 WHERE ref = ${ref}`;
}
