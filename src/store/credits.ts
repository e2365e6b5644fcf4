import type { Database, Lookup, Step } from "./database.js";
import { and, required, sql } from "./sql.js";

export interface CycleRow {
  readonly cycle_id: string;
  readonly granted: number;
  readonly consumed: number;
  readonly notified: readonly number[];
  /** An id made at the cycle's first report, which orders the cycles. */
  readonly place: string;
  /** The version that was read, or 0 for a cycle that is not stored yet. */
  readonly version: number;
  readonly updatedAt: number;
}

type StoredCycle = Omit<CycleRow, "notified"> & { notified: string };

const SELECT_CYCLES = sql`
  SELECT cycle_id, granted, consumed, notified, place, version, updated_at AS "updatedAt"
  FROM waybill.credit_cycles`;

const BY_ID: Lookup<"tenantRef" | "cycleId"> = {
  arguments: { tenantRef: "integer", cycleId: "text" },
  text: `${SELECT_CYCLES.text} WHERE tenant_ref = @tenantRef AND cycle_id = @cycleId`,
};

function decode(row: StoredCycle): CycleRow {
  return { ...row, notified: JSON.parse(row.notified) };
}

export async function readCycles(
  database: Database,
  tenantRef: number,
  cycleIds: readonly string[],
): Promise<CycleRow[]> {
  const keys = cycleIds.map((cycleId) => ({ tenantRef, cycleId }));
  return (await database.readEach<StoredCycle, "tenantRef" | "cycleId">(BY_ID, keys)).map(decode);
}

export async function listCycles(
  database: Database,
  tenantRef: number,
  beforePlace: string | undefined,
  limit: number,
): Promise<CycleRow[]> {
  const rows = await database.read<StoredCycle>(sql`
    ${SELECT_CYCLES} WHERE tenant_ref = ${tenantRef} ${and(beforePlace, (it) => sql`place < ${it}`)}
    ORDER BY place DESC LIMIT ${limit}`);
  return rows.map(decode);
}

/** Conflicts if the cycle has been made or changed since it was read. */
export function saveCycle(tenantRef: number, cycle: CycleRow): Step {
  const { cycle_id, granted, consumed, place, version, updatedAt } = cycle;
  return required(sql`
    INSERT INTO waybill.credit_cycles AS cycle
      (tenant_ref, cycle_id, place, version, granted, consumed, notified, updated_at)
    VALUES (${tenantRef}, ${cycle_id}, ${place}, ${version + 1}, ${granted}, ${consumed},
      ${JSON.stringify(cycle.notified)}, ${updatedAt})
    ON CONFLICT (tenant_ref, cycle_id) DO UPDATE SET
      version = excluded.version, granted = excluded.granted, consumed = excluded.consumed,
      notified = excluded.notified, updated_at = excluded.updated_at
    WHERE cycle.version = ${version}`);
}

export async function readCreditSettings(
  database: Database,
  tenantRef: number,
): Promise<string | undefined> {
  const [row] = await database.read<{ settings: string }>(sql`
    SELECT settings FROM waybill.credit_settings WHERE tenant_ref = ${tenantRef}`);
  return row?.settings;
}

export function putCreditSettings(tenantRef: number, settings: string): Step {
  return sql`
    INSERT INTO waybill.credit_settings (tenant_ref, settings) VALUES (${tenantRef}, ${settings})
    ON CONFLICT (tenant_ref) DO UPDATE SET settings = excluded.settings`;
}
