import type { Database, Query, Step } from "./database.js";
import type { EndpointRow } from "./endpoints.js";
import { recordFact } from "./installation.js";
import { required, sql } from "./sql.js";

/** Fingerprints. */
export interface KeysInUse {
  sealing: string;
  /** During a rotation, the key under which some secrets may still be sealed. */
  retiring: string | null;
}

export type SealedRow = Pick<EndpointRow, "ref" | "tenantRef" | "id" | "sealed">;

export async function readKeysInUse(
  database: Pick<Database, "read">,
): Promise<KeysInUse | undefined> {
  const [inUse] = await database.read<KeysInUse>(sql`
    SELECT value AS sealing,
      (SELECT value FROM waybill.installation WHERE name = 'retiring_master_key') AS retiring
    FROM waybill.installation WHERE name = 'master_key_fingerprint'`);
  return inUse;
}

function replaceSealingKey(from: string, to: string): Step {
  return required(sql`
    UPDATE waybill.installation SET value = ${to}
    WHERE name = 'master_key_fingerprint' AND value = ${from}`);
}

/** Goes before whatever is stored sealed. It locks the row, so that no rotation begins meanwhile. */
export function stillSeals(fingerprint: string): Step {
  return replaceSealingKey(fingerprint, fingerprint);
}

/** Conflicts if another rotation has begun. */
export function beginRotation(from: string, to: string): Step[] {
  return [replaceSealingKey(from, to), recordFact("retiring_master_key", from)];
}

/** Conflicts if it has ended already. */
export function endRotation(retiring: string): Step {
  return required(sql`
    DELETE FROM waybill.installation WHERE name = 'retiring_master_key' AND value = ${retiring}`);
}

const sealedUnder = (prefix: string): Query =>
  sql`FROM waybill.endpoints WHERE sealed <> '' AND sealed LIKE ${`${prefix}%`}`;

/** An empty fingerprint stands for any key. */
export function readSealed(
  database: Pick<Database, "scan">,
  fingerprint: string,
  afterRef: number,
  limit: number,
): Promise<SealedRow[]> {
  return database.scan(sql`
    SELECT ref, tenant_ref AS "tenantRef", id, sealed ${sealedUnder(fingerprint)}
    AND ref > ${afterRef} ORDER BY ref LIMIT ${limit}`);
}

export async function countSealed(database: Database, fingerprint: string): Promise<number> {
  const [row] = await database.scan<{ count: number }>(
    sql`SELECT count(*) AS count ${sealedUnder(fingerprint)}`,
  );
  return row?.count ?? 0;
}

/** Skips an endpoint that has been edited since it was read: the edit has sealed it anew. */
export function replaceSealed({ ref, sealed }: SealedRow, resealed: string): Step {
  return sql`UPDATE waybill.endpoints SET sealed = ${resealed} WHERE ref = ${ref} AND sealed = ${sealed}`;
}
