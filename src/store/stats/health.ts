import type { Bulk, Database, Lookup, Step } from "../database.js";
import type { EndpointRow } from "../endpoints.js";
import { sql } from "../sql.js";
import type { EndpointKey } from "./rollups.js";

/** How an endpoint's latest attempts went. */
export interface Latest extends EndpointKey {
  lastAt: number;
  lastOutcome: string;
  lastStatusCode: number | null;
  lastSuccessAt: number | null;
  /** The failures since the last success. */
  streak: number;
  failingSince: number | null;
}

export interface FailingRow extends Latest {
  tenantId: string;
  tenantDetails: string;
  endpointId: string;
  settings: string;
  /** How many endpoints are failing, whatever the limit. */
  total: number;
}

/** Stands for a delivery that has failed in a streak: the random end of its id. */
export const markOf = (deliveryId: string): string => `${deliveryId.slice(-12)} `;
export const MARKS_PER_TALLY = 20;
/** Probes aside, a delivery has at most 21 attempts, so these marks come from 20 or more. */
const KEPT_MARKS_LENGTH = 400 * 13;

// Nodes write in any order, so a merge goes by the times in the two rows.
const IS_STALE = "excluded.last_at < stored.last_success_at";
const ENDS_STREAK = "excluded.last_success_at >= stored.failing_since";
const newer = (name: string): string =>
  `${name} = CASE WHEN excluded.last_at < stored.last_at THEN stored.${name} ELSE excluded.${name} END`;

const MERGE: Bulk = {
  action: "insert",
  table: "waybill.endpoint_health",
  match: { tenant_ref: "integer", endpoint_ref: "integer" },
  set: {
    last_at: "integer",
    last_outcome: "text",
    last_status_code: "integer",
    last_success_at: "integer",
    streak: "integer",
    failing_since: "integer",
    marks: "text",
  },
  merge: `
    ${["last_at", "last_outcome", "last_status_code"].map(newer)},
    last_success_at = CASE WHEN excluded.last_success_at < stored.last_success_at
      THEN stored.last_success_at ELSE coalesce(excluded.last_success_at, stored.last_success_at) END,
    streak = CASE WHEN ${IS_STALE} THEN stored.streak WHEN ${ENDS_STREAK} THEN excluded.streak
      ELSE stored.streak + excluded.streak END,
    marks = CASE WHEN ${IS_STALE} THEN stored.marks WHEN ${ENDS_STREAK} THEN excluded.marks
      ELSE substr(excluded.marks || stored.marks, 1, ${KEPT_MARKS_LENGTH}) END,
    failing_since = CASE WHEN ${IS_STALE} THEN stored.failing_since
      WHEN ${ENDS_STREAK} THEN excluded.failing_since
      ELSE coalesce(stored.failing_since, excluded.failing_since) END`,
  onMiss: "ignore",
};

const COLUMNS = sql`
  h.tenant_ref AS "tenantRef", h.endpoint_ref AS "endpointRef", h.last_at AS "lastAt",
  h.last_outcome AS "lastOutcome", h.last_status_code AS "lastStatusCode",
  h.last_success_at AS "lastSuccessAt", h.streak, h.failing_since AS "failingSince"`;

export function mergeLatest(tallies: readonly (Latest & { marks?: readonly string[] })[]): Step {
  const rows = tallies.map((it) => [
    it.tenantRef,
    it.endpointRef,
    it.lastAt,
    it.lastOutcome,
    it.lastStatusCode,
    it.lastSuccessAt,
    it.streak,
    it.failingSince,
    it.marks?.join("") ?? "",
  ]);
  return { bulk: MERGE, rows };
}

export function readLatest(database: Database, tenantRef: number): Promise<Latest[]> {
  return database.read(sql`
    SELECT ${COLUMNS} FROM waybill.endpoint_health h WHERE h.tenant_ref = ${tenantRef}`);
}

/** Enabled endpoints of every tenant, with the longest streak first. */
export function readFailing(
  database: Database,
  leastStreak: number,
  limit: number,
): Promise<FailingRow[]> {
  return database.scan(sql`
    SELECT ${COLUMNS}, h.total, t.id AS "tenantId", t.details AS "tenantDetails",
      e.id AS "endpointId", e.settings
    FROM (
      SELECT h.*, count(*) OVER () AS total
      FROM waybill.endpoint_health h CROSS JOIN waybill.endpoints e
      WHERE h.streak >= ${leastStreak} AND e.ref = h.endpoint_ref AND e.tenant_ref = h.tenant_ref
        AND e.deleted_at IS NULL AND e.disabled_reason IS NULL
      ORDER BY h.streak DESC, h.endpoint_ref LIMIT ${limit}
    ) h CROSS JOIN waybill.endpoints e CROSS JOIN waybill.tenants t
    WHERE e.ref = h.endpoint_ref AND t.ref = h.tenant_ref
    ORDER BY h.streak DESC, h.endpoint_ref`);
}

export interface Streak extends Latest {
  /** How many different deliveries have failed in it, up to at least `MARKS_PER_TALLY`. */
  deliveries: number;
}

const STREAK: Lookup<"tenantRef" | "ref"> = {
  arguments: { tenantRef: "integer", ref: "integer" },
  text: `
    SELECT ${COLUMNS.text}, h.marks FROM waybill.endpoint_health h
    WHERE h.tenant_ref = @tenantRef AND h.endpoint_ref = @ref`,
};

export async function readStreaks(
  database: Database,
  endpoints: readonly Pick<EndpointRow, "tenantRef" | "ref">[],
): Promise<Streak[]> {
  const rows: (Latest & { marks: string })[] = await database.readEach(STREAK, endpoints);
  return rows.map(({ marks, ...latest }) => {
    const deliveries = new Set(marks.split(" ").filter(Boolean)).size;
    return { ...latest, deliveries };
  });
}

export function forgetStreak({ tenantRef, ref }: Pick<EndpointRow, "tenantRef" | "ref">): Step {
  return sql`
    UPDATE waybill.endpoint_health SET streak = 0, failing_since = NULL, marks = ''
    WHERE tenant_ref = ${tenantRef} AND endpoint_ref = ${ref}`;
}
