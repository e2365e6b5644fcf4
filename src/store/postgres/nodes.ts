import { hostname } from "node:os";
import { VERSION } from "../../base/version.js";
import type { Database, Query, Step, StepResult } from "../database.js";
import { IS_HELD, UNCLAIMED } from "../queue.js";
import { sql } from "../sql.js";
import { APPLICATION_NAME } from "./open.js";

/** A claim number in use. Whatever is claimed under a number that has no row is an orphan. */
export interface NodeRow {
  claim: number;
  /** A counter and not a time, so that no two clocks are ever compared. */
  beats: number;
  /** 1 once its node makes new claims under another number. */
  isRetired: number;
}

export function bigints(numbers: Iterable<number>): Query {
  return sql`CAST(${`{${[...numbers]}}`} AS bigint[])`;
}

/** Gives a claim number that has never been used. */
export async function addNode(database: Database): Promise<number> {
  const [added] = await database.commit([
    sql`INSERT INTO waybill.nodes (host, release) VALUES (${hostname()}, ${VERSION}) RETURNING claim`,
  ]);
  const [{ claim }] = (added as StepResult).rows as [NodeRow];
  return claim;
}

/** Renews a node's current and retired numbers, forgets the dead, and gives all that are left. */
export async function beat(
  database: Database,
  current: number,
  retired: readonly number[],
  dead: readonly NodeRow[],
): Promise<NodeRow[]> {
  const results = await database.commit([
    sql`
      UPDATE waybill.nodes SET beats = beats + 1, is_retired = CAST(claim <> ${current} AS integer)
      WHERE claim = ANY (${bigints([current, ...retired])})`,
    ...dead.map(
      ({ claim, beats }) => sql`
        DELETE FROM waybill.nodes WHERE claim = (
          SELECT claim FROM waybill.nodes WHERE claim = ${claim} AND beats = ${beats}
          FOR UPDATE SKIP LOCKED)`,
    ),
    sql`SELECT claim, beats, is_retired AS "isRetired" FROM waybill.nodes ORDER BY claim`,
  ]);
  return results.at(-1)?.rows as NodeRow[];
}

export function removeNodes(claims: readonly number[]): Step {
  return sql`DELETE FROM waybill.nodes WHERE claim = ANY (${bigints(claims)})`;
}

/**
 * Reads the index only between the living nodes' numbers, so their work costs it nothing. A number
 * has its row before anything is claimed under it, so one snapshot shows both or neither.
 */
export function freeOrphans(limit: number): Step {
  return sql`
    WITH gaps AS (
      SELECT claim AS low, lead(claim, 1, ${Number.MAX_SAFE_INTEGER}) OVER (ORDER BY claim) AS high
      FROM (SELECT claim FROM waybill.nodes UNION ALL SELECT ${UNCLAIMED}) numbers
    ), orphans AS MATERIALIZED (
      SELECT found.* FROM gaps, LATERAL (
        SELECT tenant_ref, id, claim FROM waybill.pending
        WHERE ${IS_HELD} AND claim > low AND claim < high LIMIT ${limit}
      ) found
    ), locked AS MATERIALIZED (
      SELECT found.* FROM orphans o, LATERAL (
        SELECT tenant_ref, id FROM waybill.pending
        WHERE tenant_ref = o.tenant_ref AND id = o.id AND claim = o.claim FOR UPDATE SKIP LOCKED
      ) found
    )
    UPDATE waybill.pending p SET claim = ${UNCLAIMED} FROM locked
    WHERE p.tenant_ref = ANY (ARRAY[locked.tenant_ref]) AND p.id = locked.id`;
}

/**
 * A node that freezes while it sends a commit leaves that half done, with rows locked, and no
 * timeout of PostgreSQL's covers the wait for the rest. This undoes such commits, of Waybill's only.
 */
export function endStalledCommits(olderThanMs: number): Step {
  return sql`
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = ${APPLICATION_NAME} AND usename = current_user
      AND datname = current_database() AND state = 'active' AND wait_event = 'ClientRead'
      AND backend_xid IS NOT NULL AND query_start < now() - ${olderThanMs} * interval '1 ms'`;
}
