import type { Bulk, Database, Lookup, Step, Value } from "./database.js";
import type { Condition } from "./endpoints.js";
import { readQueue } from "./read-queue.js";
import { sql } from "./sql.js";

export type DeliveryKind = "first" | "test" | "redelivery" | "recovery";

/** Somebody is watching such a delivery, so it passes any backlog, order or open circuit. */
export const isRequested = (kind: DeliveryKind): boolean =>
  kind === "test" || kind === "redelivery";

/** The `dueAt` of a requested delivery's first attempt. */
export const AT_ONCE = 0;
/** Added to the `dueAt` of a delivery that waits for another, which puts it beyond every read. */
export const PARKED = 2 ** 50;

/** The `claim` of a delivery that no node holds. */
export const UNCLAIMED = 0;

// Each is the condition of a partial index, which a query must spell out, with no parameter.
export const IS_UNCLAIMED = sql`claim = 0`;
export const IS_HELD = sql`claim > 0`;
export const IS_FETCHED = sql`claim < 0`;

export interface PendingDelivery {
  tenantRef: number;
  id: string;
  eventId: string;
  eventType: string;
  endpointRef: number;
  kind: DeliveryKind;
  variant: number;
  /** The endpoint's epoch when the delivery was made. It is cancelled once that has risen. */
  epoch: number;
  /** The bytes of its data. */
  size: number;
  /** The node that holds it, or below 0 a fetch. With `attemptCount`, this is the token that a result must match. */
  claim: number;
  dueAt: number;
  attemptCount: number;
  /** How many of those attempts were probes that came before it was due, and so cost it no retry. */
  earlyProbes?: number;
  /** Its resource, if it is delivered in order. */
  line?: string | null;
  /** Where it joins that line. */
  place?: number;
}

/** An endpoint that has deliveries which nobody holds. */
export interface Backlog {
  tenantId: string;
  tenantRef: number;
  tenantVersion: number;
  endpointRef: number;
  circuit: Condition["circuit"];
  /** When the first of them is due, or null if all are cancelled. */
  dueAt: number | null;
  /** 1 if some are cancelled, and have yet to be moved to history. */
  hasCancelled: number;
  /** 1 if they wait to be fetched, and no node sends them. */
  isPull: number;
}

export const PENDING_COLUMNS = sql`
  p.tenant_ref AS "tenantRef", p.id, p.event_id AS "eventId", p.event_type AS "eventType",
  p.endpoint_ref AS "endpointRef", p.kind, p.variant, p.epoch, p.size, p.claim,
  p.due_at AS "dueAt", p.attempt_count AS "attemptCount", p.early_probes AS "earlyProbes", p.line`;

export const TOKEN = {
  tenant_ref: "integer",
  id: "uuid",
  claim: "integer",
  attempt_count: "integer",
} as const;

const INSERT: Bulk = {
  action: "insert",
  table: "waybill.pending",
  set: {
    tenant_ref: "integer",
    id: "uuid",
    event_id: "uuid",
    event_type: "text",
    endpoint_ref: "integer",
    kind: "text",
    variant: "integer",
    epoch: "integer",
    size: "integer",
    claim: "integer",
    due_at: "integer",
  },
  onMiss: "conflict",
};

const INSERT_IN_LINES: Bulk = { ...INSERT, set: { ...INSERT.set, line: "text", place: "integer" } };

const PASS_CLAIM: Bulk = {
  action: "update",
  table: "waybill.pending",
  match: TOKEN,
  set: { claim: "integer" },
  onMiss: "report",
};

type Wanted = Record<"tenantRef" | "endpointRef" | "count", number>;

const CANDIDATES = `
    SELECT ${PENDING_COLUMNS.text},
      (SELECT version FROM waybill.tenants WHERE ref = @tenantRef) AS "tenantVersion"
    FROM waybill.pending p
    WHERE ${IS_UNCLAIMED.text} AND p.endpoint_ref = @endpointRef AND p.epoch =
      (SELECT epoch FROM waybill.endpoints WHERE ref = @endpointRef AND tenant_ref = @tenantRef)`;

const WANTED = { tenantRef: "integer", endpointRef: "integer", count: "integer" } as const;

const NEXT_IN_LINE: Lookup<keyof Wanted | "from"> = {
  arguments: { ...WANTED, from: "integer" },
  text: `${CANDIDATES} AND p.due_at >= @from ORDER BY p.due_at LIMIT @count`,
};

const NEWEST_DUE: Lookup<keyof Wanted | "now"> = {
  arguments: { ...WANTED, now: "integer" },
  text: `${CANDIDATES} AND p.due_at <= @now ORDER BY p.due_at DESC LIMIT @count`,
};

export function tokenOf({
  tenantRef,
  id,
  claim,
  attemptCount,
}: PendingDelivery): (string | number)[] {
  return [tenantRef, id, claim, attemptCount];
}

export function insertPending(deliveries: readonly PendingDelivery[]): Step {
  const rows = deliveries.map((delivery): Value[] => [
    delivery.tenantRef,
    delivery.id,
    delivery.eventId,
    delivery.eventType,
    delivery.endpointRef,
    delivery.kind,
    delivery.variant,
    delivery.epoch,
    delivery.size,
    delivery.claim,
    delivery.dueAt,
  ]);
  if (!deliveries.some(({ line }) => line)) return { bulk: INSERT, rows };
  for (const [index, { line = null, place = null }] of deliveries.entries()) {
    rows[index]?.push(line, place);
  }
  return { bulk: INSERT_IN_LINES, rows };
}

/** Gives the deliveries a new claim, and reports those that have changed since they were read. */
export function passClaims(deliveries: readonly PendingDelivery[], claim: number): Step {
  return { bulk: PASS_CLAIM, rows: deliveries.map((delivery) => [...tokenOf(delivery), claim]) };
}

export function freeAllClaims(): Step {
  return sql`UPDATE waybill.pending SET claim = ${UNCLAIMED} WHERE ${IS_HELD}`;
}

export type Candidate = PendingDelivery & { tenantVersion: number };

/**
 * Each endpoint's first `count` unclaimed deliveries by due time, whether due yet or not. Starting
 * `from` a due time skips the taken rows that PostgreSQL keeps while an old transaction is open.
 */
export function readNextInLine(
  database: Database,
  wanted: readonly (Wanted & { from?: number })[],
): Promise<Candidate[]> {
  return database.readEach(
    NEXT_IN_LINE,
    wanted.map(({ from = AT_ONCE, ...line }) => ({ ...line, from })),
  );
}

export function readNewestDue(
  database: Database,
  wanted: readonly Wanted[],
  now: number,
): Promise<Candidate[]> {
  return database.readEach(
    NEWEST_DUE,
    wanted.map((it) => ({ ...it, now })),
  );
}

/** Jumps through the index from endpoint to endpoint, so a backlog's length costs nothing. */
export function readBacklogs(database: Database): Promise<Backlog[]> {
  const unclaimed = sql`FROM waybill.pending WHERE ${IS_UNCLAIMED}`;
  const query = sql`
    WITH RECURSIVE waiting (ref) AS (
      SELECT min(endpoint_ref) ${unclaimed}
      UNION ALL
      SELECT (SELECT min(endpoint_ref) ${unclaimed} AND endpoint_ref > waiting.ref)
      FROM waiting WHERE waiting.ref IS NOT NULL
    )
    SELECT t.id AS "tenantId", t.ref AS "tenantRef", e.ref AS "endpointRef", e.is_pull AS "isPull",
      t.version AS "tenantVersion", e.circuit,
      (SELECT min(due_at) ${unclaimed} AND endpoint_ref = e.ref AND epoch = e.epoch) AS "dueAt",
      CASE WHEN (SELECT min(epoch) ${unclaimed} AND endpoint_ref = e.ref) < e.epoch
        THEN 1 ELSE 0 END AS "hasCancelled"
    FROM waiting CROSS JOIN waybill.endpoints e CROSS JOIN waybill.tenants t
    WHERE e.ref = waiting.ref AND t.ref = e.tenant_ref AND t.erased_at IS NULL`;
  return readQueue(database, query);
}
