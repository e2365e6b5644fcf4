import { DAY, HOUR, MINUTE } from "../../base/clock.js";
import type { Bulk, Database, Query, Step } from "../database.js";
import { and, list, sql } from "../sql.js";
import { LATENCY_COLUMNS } from "./tables.js";

export const SPANS = { minute: MINUTE, hour: HOUR, day: DAY } as const;

export interface Counts {
  longestMs: number;
  totalMs: number;
  succeeded: number;
  failed: number;
  givenUp: number;
  /** In the order of `LATENCY_COLUMNS`. */
  readonly histogram: number[];
}

export interface EndpointKey {
  readonly tenantRef: number;
  readonly endpointRef: number;
}

export interface Bucket {
  readonly span: number;
  readonly start: number;
}

const SUMMED = ["total_ms", "succeeded", "failed", "given_up", ...LATENCY_COLUMNS];
const BUCKET_OF_TENANT = { span: "integer", start: "integer", tenant_ref: "integer" } as const;

const ADD: Bulk = {
  action: "insert",
  table: "waybill.rollups",
  match: { ...BUCKET_OF_TENANT, endpoint_ref: "integer" },
  set: Object.fromEntries(["longest_ms", ...SUMMED].map((name) => [name, "integer"])),
  merge: `
    longest_ms = CASE WHEN excluded.longest_ms > stored.longest_ms
      THEN excluded.longest_ms ELSE stored.longest_ms END,
    ${SUMMED.map((name) => `${name} = stored.${name} + excluded.${name}`)}`,
  onMiss: "ignore",
};

const SUMS: Query = {
  text: SUMMED.map((name) => `CAST(sum(${name}) AS bigint) AS ${name}`).join(),
  values: [],
};

export function startOf(span: number, time: number): number {
  return Math.floor(time / span) * span;
}

export function addCounts(time: number, tallies: readonly (EndpointKey & Counts)[]): Step {
  const rows = Object.values(SPANS).flatMap((span) =>
    tallies.map((it) => [
      span,
      startOf(span, time),
      it.tenantRef,
      it.endpointRef,
      it.longestMs,
      it.totalMs,
      it.succeeded,
      it.failed,
      it.givenUp,
      ...it.histogram,
    ]),
  );
  return { bulk: ADD, rows };
}

type SumRow = Record<string, number> &
  Record<"start" | "longest_ms" | "total_ms" | "succeeded" | "failed" | "given_up", number>;

/** The counts of each of the buckets that has any, by its start. */
export async function readCounts(
  database: Database,
  { span, starts }: { span: number; starts: readonly number[] },
  tenantRef: number,
  endpointRef: number | undefined,
): Promise<Map<number, Counts>> {
  const rows = await database.scan<SumRow>(sql`
    SELECT start, max(longest_ms) AS longest_ms, ${SUMS} FROM waybill.rollups
    WHERE span = ${span} AND start IN (${list(starts)}) AND tenant_ref = ${tenantRef}
      ${and(endpointRef, (ref) => sql`endpoint_ref = ${ref}`)}
    GROUP BY start`);
  return new Map(
    rows.map((row) => [
      row.start,
      {
        longestMs: row.longest_ms,
        totalMs: row.total_ms,
        succeeded: row.succeeded,
        failed: row.failed,
        givenUp: row.given_up,
        histogram: LATENCY_COLUMNS.map((name) => row[name] as number),
      },
    ]),
  );
}

export type RecentCounts = Pick<Counts, "succeeded" | "failed"> & { endpointRef: number };

/** By endpoint, for this hour and the 23 before it. */
export function readRecentCounts(
  database: Database,
  tenantRefs: readonly number[],
  now: number,
): Promise<RecentCounts[]> {
  const starts = Array.from({ length: 24 }, (_, ago) => startOf(HOUR, now) - ago * HOUR);
  return database.scan(sql`
    SELECT endpoint_ref AS "endpointRef", CAST(sum(succeeded) AS bigint) AS succeeded,
      CAST(sum(failed) AS bigint) AS failed
    FROM waybill.rollups
    WHERE span = ${HOUR} AND start IN (${list(starts)}) AND tenant_ref IN (${list(tenantRefs)})
    GROUP BY endpoint_ref`);
}

/** The starts of the buckets that hold anything, oldest first. It jumps from one to the next. */
export async function readStarts(database: Database, span: number): Promise<number[]> {
  const ofSpan = sql`FROM waybill.rollups r WHERE r.span = ${span}`;
  const rows = await database.scan<{ at: number }>(sql`
    WITH RECURSIVE starts (at) AS (
      SELECT min(r.start) ${ofSpan}
      UNION ALL
      SELECT (SELECT min(r.start) ${ofSpan} AND r.start > starts.at) FROM starts WHERE at IS NOT NULL
    )
    SELECT at FROM starts WHERE at IS NOT NULL`);
  return rows.map(({ at }) => at);
}

/** Deletes at most `limit` rows of the buckets that start before the one that is given. */
export function deleteRollupsBefore({ span, start }: Bucket, limit: number): Step {
  return sql`
    DELETE FROM waybill.rollups WHERE (span, start, tenant_ref, endpoint_ref) IN (
      SELECT span, start, tenant_ref, endpoint_ref FROM waybill.rollups
      WHERE span = ${span} AND start < ${start} LIMIT ${limit})`;
}

const DELETE_OF_TENANT: Bulk = {
  action: "delete",
  table: "waybill.rollups",
  match: BUCKET_OF_TENANT,
  onMiss: "ignore",
};

export function deleteTenantRollups(tenantRef: number, span: number, starts: number[]): Step {
  return { bulk: DELETE_OF_TENANT, rows: starts.map((start) => [span, start, tenantRef]) };
}
