import type { Bulk, Database, Step } from "../database.js";
import { sql } from "../sql.js";
import type { RecordKey } from "./records.js";
import type { Subject } from "./subjects.js";

export type ReportOutcome = "reported" | "repeated_report" | "imported_silently";

/** The reports that had one outcome, and left a task or document in one run and status. */
export interface TrailEntry {
  readonly run: number;
  readonly status: string;
  readonly outcome: ReportOutcome;
  /** An id that was made at the first of them, which gives its time and its order. */
  readonly place: string;
  readonly reports: number;
  /** How many events about the task or document itself they caused. */
  readonly events: number;
}

export type TrailRow = TrailEntry & Subject & RecordKey;

const RECORD = { tenant_ref: "integer", id: "text", kind: "text" } as const;
const MAX_ENTRIES_READ = 500;

const ADD: Bulk = {
  action: "insert",
  table: "waybill.report_trail",
  match: { ...RECORD, run: "integer", status: "text", outcome: "text" },
  set: { place: "uuid", reports: "integer", events: "integer" },
  merge: "reports = stored.reports + excluded.reports, events = stored.events + excluded.events",
  onMiss: "ignore",
};

const DELETE: Bulk = {
  action: "delete",
  table: "waybill.report_trail",
  match: RECORD,
  onMiss: "ignore",
};

export function addToTrail(entries: readonly TrailRow[]): Step {
  const merged = new Map<string, TrailRow>();
  for (const entry of entries) {
    const { tenantRef, id, kind, run, status, outcome } = entry;
    const key = `${tenantRef} ${id} ${kind} ${run} ${status} ${outcome}`;
    const first = merged.get(key);
    if (!first) merged.set(key, entry);
    else
      merged.set(key, {
        ...first,
        reports: first.reports + entry.reports,
        events: first.events + entry.events,
      });
  }
  const rows = Array.from(merged.values(), (it) => [
    it.tenantRef,
    it.id,
    it.kind,
    it.run,
    it.status,
    it.outcome,
    it.place,
    it.reports,
    it.events,
  ]);
  return { bulk: ADD, rows };
}

export function deleteTrails(kind: Subject["kind"], keys: readonly RecordKey[]): Step {
  return { bulk: DELETE, rows: keys.map(({ tenantRef, id }) => [tenantRef, id, kind]) };
}

/** The newest entries, oldest first. */
export async function readTrail(
  database: Database,
  { tenantRef, kind, id }: Subject & RecordKey,
): Promise<TrailEntry[]> {
  const newest = await database.read<TrailEntry>(sql`
    SELECT run, status, outcome, place, reports, events FROM waybill.report_trail
    WHERE tenant_ref = ${tenantRef} AND id = ${id} AND kind = ${kind}
    ORDER BY place DESC LIMIT ${MAX_ENTRIES_READ}`);
  return newest.reverse();
}
