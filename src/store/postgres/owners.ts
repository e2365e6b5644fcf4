import type { Database, Step } from "../database.js";
import { IS_HELD, UNCLAIMED } from "../queue.js";
import { sql } from "../sql.js";
import { bigints } from "./nodes.js";

export interface OwnerRow {
  endpointRef: number;
  /** `UNCLAIMED` if the owner has left in good order. */
  claim: number;
  /** New for each tenure, so that a late commit cannot end a later one. */
  token: string;
  isAlive: boolean;
}

export function readOwners(database: Database, endpointRefs: number[]): Promise<OwnerRow[]> {
  return database.read(sql`
    SELECT endpoint_ref AS "endpointRef", claim, token,
      EXISTS (SELECT FROM waybill.nodes n WHERE n.claim = o.claim) AS "isAlive"
    FROM waybill.owners o WHERE endpoint_ref = ANY (${bigints(endpointRefs)})`);
}

/**
 * Changes one row if the owner is still the one that was read. `mustBeQuiet` also waits for the
 * requests that other nodes opened before the endpoint had an owner.
 */
export function takeOwnership(
  { endpointRef, claim, token }: Omit<OwnerRow, "isAlive">,
  before: OwnerRow | undefined,
  mustBeQuiet: boolean,
): Step {
  return sql`
    INSERT INTO waybill.owners AS o SELECT ${endpointRef}, ${claim}, ${token}
    WHERE ${Number(mustBeQuiet)} = 0 OR NOT EXISTS (
      SELECT FROM waybill.pending
      WHERE ${IS_HELD} AND claim <> ${claim} AND endpoint_ref = ${endpointRef})
    ON CONFLICT (endpoint_ref) DO UPDATE SET claim = excluded.claim, token = excluded.token
    WHERE o.token = ${before?.token ?? null}`;
}

export function endOwnership(endpointRef: number, token: string): Step {
  return sql`DELETE FROM waybill.owners WHERE endpoint_ref = ${endpointRef} AND token = ${token}`;
}

/** For claim numbers under which nothing is in flight any more. */
export function leaveOwnerships(claims: readonly number[]): Step {
  return sql`UPDATE waybill.owners SET claim = ${UNCLAIMED} WHERE claim = ANY (${bigints(claims)})`;
}
