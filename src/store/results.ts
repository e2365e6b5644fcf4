import type { Bulk, Database, Lookup, Step, Value } from "./database.js";
import { isInLine, type LineKey, releaseNext } from "./lines.js";
import {
  IS_UNCLAIMED,
  PENDING_COLUMNS,
  type PendingDelivery,
  TOKEN,
  tokenOf,
  UNCLAIMED,
} from "./queue.js";
import { sql } from "./sql.js";

export interface Attempt {
  statusCode: number | null;
  outcome: string;
  startedAt: number;
  durationMs: number;
  errorMessage: string | null;
  responseBody: Buffer | null;
}

/** What an attempt leaves behind. */
export interface AttemptResult {
  delivery: PendingDelivery;
  attempt: Attempt;
  status: "pending" | "succeeded" | "failed";
  /** When the next attempt is due, or else when the delivery finished. */
  at: number;
  /** Whether it was a probe that came before the delivery was due. */
  isEarly?: boolean;
}

export type CancelledDelivery = PendingDelivery & {
  statusCode: number | null;
  cancelledAt: number;
};

const ATTEMPT_COLUMNS = {
  status_code: "integer",
  outcome: "text",
  started_at: "integer",
  duration_ms: "integer",
  error_message: "text",
  response_body: "bytes",
} as const;

const DELETE_PENDING: Bulk = {
  action: "delete",
  table: "waybill.pending",
  match: TOKEN,
  onMiss: "conflict",
};

const INSERT_FINISHED: Bulk = {
  action: "insert",
  table: "waybill.finished",
  set: {
    tenant_ref: "integer",
    id: "uuid",
    event_id: "uuid",
    event_type: "text",
    endpoint_ref: "integer",
    kind: "text",
    variant: "integer",
    status: "text",
    finished_at: "integer",
    attempt_count: "integer",
    ...ATTEMPT_COLUMNS,
  },
  onMiss: "conflict",
};

const RESCHEDULE: Bulk = {
  action: "update",
  table: "waybill.pending",
  match: TOKEN,
  set: {
    claim: "integer",
    attempt_count: "integer",
    due_at: "integer",
    last_status_code: "integer",
    early_probes: "integer",
  },
  onMiss: "conflict",
};

const INSERT_ATTEMPTS: Bulk = {
  action: "insert",
  table: "waybill.attempts",
  set: { event_id: "uuid", delivery_id: "uuid", number: "integer", ...ATTEMPT_COLUMNS },
  onMiss: "conflict",
};

const STILL_HELD: Lookup<"tenantRef" | "id" | "claim" | "attemptCount"> = {
  arguments: { tenantRef: "integer", id: "uuid", claim: "integer", attemptCount: "integer" },
  text: `
    SELECT id FROM waybill.pending
    WHERE tenant_ref = @tenantRef AND id = @id AND claim = @claim AND attempt_count = @attemptCount`,
};

function finishedRow(delivery: PendingDelivery, ...ending: Value[]): Value[] {
  const { tenantRef, id, eventId, eventType, endpointRef, kind, variant } = delivery;
  return [tenantRef, id, eventId, eventType, endpointRef, kind, variant, ...ending];
}

function attemptValues(attempt: Attempt): Value[] {
  const { statusCode, outcome, startedAt, durationMs, errorMessage, responseBody } = attempt;
  return [statusCode, outcome, startedAt, durationMs, errorMessage, responseBody];
}

/** Conflicts if a delivery has been erased, or has passed to another node. */
export function recordResults(results: readonly AttemptResult[]): Step[] {
  const ended: Value[][] = [];
  const finished: Value[][] = [];
  const rescheduled: Value[][] = [];
  const attempts: Value[][] = [];
  const leftLines: (PendingDelivery & LineKey & { at: number })[] = [];
  for (const { delivery, attempt, status, at, isEarly } of results) {
    const number = delivery.attemptCount + 1;
    if (status === "pending") {
      const earlyProbes = (delivery.earlyProbes ?? 0) + (isEarly ? 1 : 0);
      const { statusCode } = attempt;
      rescheduled.push([...tokenOf(delivery), UNCLAIMED, number, at, statusCode, earlyProbes]);
      attempts.push([delivery.eventId, delivery.id, number, ...attemptValues(attempt)]);
    } else {
      ended.push(tokenOf(delivery));
      if (isInLine(delivery)) leftLines.push({ ...delivery, at });
      finished.push(finishedRow(delivery, status, at, number, ...attemptValues(attempt)));
    }
  }
  return [
    { bulk: DELETE_PENDING, rows: ended },
    { bulk: RESCHEDULE, rows: rescheduled },
    { bulk: INSERT_FINISHED, rows: finished },
    { bulk: INSERT_ATTEMPTS, rows: attempts },
    ...releaseNext(leftLines),
  ];
}

export async function idsStillHeld(
  database: Database,
  deliveries: readonly PendingDelivery[],
): Promise<Set<string>> {
  const rows: { id: string }[] = await database.readEach(STILL_HELD, deliveries);
  return new Set(rows.map(({ id }) => id));
}

export function readCancelled(
  database: Database,
  tenantRef: number,
  endpointRef: number,
  limit: number,
): Promise<CancelledDelivery[]> {
  const endpoint = sql`FROM waybill.endpoints WHERE tenant_ref = ${tenantRef} AND ref = ${endpointRef}`;
  return database.read(sql`
    SELECT ${PENDING_COLUMNS}, p.last_status_code AS "statusCode",
      (SELECT cancelled_at ${endpoint}) AS "cancelledAt"
    FROM waybill.pending p
    WHERE ${IS_UNCLAIMED} AND p.endpoint_ref = ${endpointRef}
      AND p.epoch < (SELECT epoch ${endpoint})
    ORDER BY p.epoch, p.due_at LIMIT ${limit}`);
}

export function moveCancelledToHistory(deliveries: readonly CancelledDelivery[]): Step[] {
  const noAttempt = [null, null, null, null, null];
  const finished = deliveries.map((delivery) => {
    const { cancelledAt, attemptCount, statusCode } = delivery;
    return finishedRow(delivery, "cancelled", cancelledAt, attemptCount, statusCode, ...noAttempt);
  });
  return [
    { bulk: DELETE_PENDING, rows: deliveries.map(tokenOf) },
    { bulk: INSERT_FINISHED, rows: finished },
  ];
}
