import type { Database, Query, Step } from "../database.js";
import { required, sql } from "../sql.js";

/** Which master keys each node has. Times are the database's own, so no two clocks are compared. */
export const KEY_HOLDERS_SCHEMA = `
  CREATE TABLE waybill.key_holders (
    id uuid PRIMARY KEY,
    node text COLLATE "C" NOT NULL,
    fingerprints text COLLATE "C" NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now()
  );`;

export interface KeyHolder {
  node: string;
  /** Separated by commas. */
  fingerprints: string;
}

const IS_ALIVE = sql`seen_at > now() - interval '1 minute'`;

const lacking = (fingerprint: string): Query => sql`
  SELECT node FROM waybill.key_holders
  WHERE ${IS_ALIVE} AND strpos(fingerprints, ${fingerprint}) = 0`;

export function announceKeys(id: string, { node, fingerprints }: KeyHolder): Step[] {
  return [
    sql`DELETE FROM waybill.key_holders WHERE id = ${id} OR NOT ${IS_ALIVE}`,
    sql`
      INSERT INTO waybill.key_holders (id, node, fingerprints)
      VALUES (${id}, ${node}, ${fingerprints})`,
  ];
}

export function withdrawKeys(id: string): Step {
  return sql`DELETE FROM waybill.key_holders WHERE id = ${id}`;
}

export function readKeyHolders(database: Database): Promise<KeyHolder[]> {
  return database.read(sql`
    SELECT node, fingerprints FROM waybill.key_holders WHERE ${IS_ALIVE} ORDER BY node`);
}

export function everyNodeHolds(fingerprint: string): Step {
  return required(sql`SELECT 1 WHERE NOT EXISTS (${lacking(fingerprint)})`);
}
