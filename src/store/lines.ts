import type { Bulk, Database, Lookup, Query, Step } from "./database.js";
import { PARKED, type PendingDelivery, TOKEN, tokenOf } from "./queue.js";
import { list, sql } from "./sql.js";

/*
 * A line is an ordered endpoint's pending deliveries for one resource, by `place` and then by event.
 * Only its head may be sent. The others are parked as they are met, and the head never is: whatever
 * takes a delivery out of a line unparks the next in the same commit.
 */

/** A round, from one switching-on of `ordered` to the next, has places of its own. */
const PLACES_PER_ROUND = 2 ** 36;

/** Of a head that has been claimed, so that no slower commit can get in front of it. */
export const frontPlace = (round: number): number => round * PLACES_PER_ROUND;
/** Of all that were accepted before the round began. */
export const backlogPlace = (round: number): number => frontPlace(round) + 1;

export type LineKey = Pick<PendingDelivery, "endpointRef" | "epoch"> & { line: string };

export interface Standing {
  id: string;
  /** The resource of a delivery that is in no line. */
  resourceId: string | null;
  headId: string | null;
}

const KEY = { tenant_ref: "integer", id: "uuid" } as const;

const LAST_PLACE: Lookup<keyof LineKey> = {
  arguments: { endpointRef: "integer", epoch: "integer", line: "text" },
  text: `
    SELECT coalesce(max(place), 0) AS place FROM waybill.pending
    WHERE endpoint_ref = @endpointRef AND epoch = @epoch AND line = @line`,
};

const SAME_LINE = sql`
  FROM waybill.pending o WHERE o.endpoint_ref = p.endpoint_ref AND o.epoch = p.epoch AND o.line = p.line`;

const STANDING: Lookup<"tenantRef" | "id"> = {
  arguments: { tenantRef: "integer", id: "uuid" },
  text: `
    SELECT p.id, (SELECT o.id ${SAME_LINE.text} ORDER BY o.place, o.event_id LIMIT 1) AS "headId",
      CASE WHEN p.line IS NULL
        THEN (SELECT resource_id FROM waybill.events WHERE id = p.event_id) END AS "resourceId"
    FROM waybill.pending p WHERE p.tenant_ref = @tenantRef AND p.id = @id`,
};

const PARK: Bulk = {
  action: "update",
  table: "waybill.pending",
  match: TOKEN,
  set: { due_at: "integer" },
  onMiss: "ignore",
};

const PLACE: Bulk = {
  action: "update",
  table: "waybill.pending",
  match: KEY,
  set: { line: "text", place: "integer" },
  onMiss: "ignore",
};

export const nameOfLine = ({ endpointRef, line }: Omit<LineKey, "epoch">): string =>
  `${endpointRef} ${line}`;

export function isInLine<Delivery extends PendingDelivery>(
  delivery: Delivery,
): delivery is Delivery & LineKey {
  return typeof delivery.line === "string";
}

/** Commits that lock rows in this order cannot deadlock. */
function byLine<Key extends LineKey>(keys: readonly Key[]): Key[] {
  return keys.toSorted((a, b) => a.endpointRef - b.endpointRef || (a.line < b.line ? -1 : 1));
}

function isHeadOf({ tenantRef, endpointRef, epoch, line }: PendingDelivery & LineKey): Query {
  return sql`
    tenant_ref = ${tenantRef} AND id = (
      SELECT id FROM waybill.pending
      WHERE endpoint_ref = ${endpointRef} AND epoch = ${epoch} AND line = ${line}
      ORDER BY place, event_id LIMIT 1)`;
}

/** One for each line, in their order. An empty line has 0. */
export async function readLastPlaces(
  database: Database,
  lines: readonly LineKey[],
): Promise<number[]> {
  const rows: { place: number }[] = await database.readEach(LAST_PLACE, lines);
  return rows.map(({ place }) => place);
}

export async function readStandingsInLine(
  database: Database,
  deliveries: readonly PendingDelivery[],
): Promise<Map<string, Standing>> {
  const rows: Standing[] = await database.readEach(STANDING, deliveries);
  return new Map(rows.map((row) => [row.id, row]));
}

export function setPlaces(deliveries: readonly (PendingDelivery & { place: number })[]): Step {
  const rows = deliveries.map((it) => [it.tenantRef, it.id, it.line ?? null, it.place]);
  return { bulk: PLACE, rows };
}

/** Those in front may have ended since they were read, so each line's head is then unparked. */
export function park(deliveries: readonly (PendingDelivery & LineKey)[]): Step[] {
  const sorted = byLine(deliveries);
  const lines = new Map(sorted.map((delivery) => [nameOfLine(delivery), delivery]));
  return [
    { bulk: PARK, rows: sorted.map((it) => [...tokenOf(it), it.dueAt + PARKED]) },
    ...Array.from(
      lines.values(),
      (line) => sql`
        UPDATE waybill.pending SET due_at = due_at - ${PARKED}
        WHERE ${isHeadOf(line)} AND due_at >= ${PARKED}`,
    ),
  ];
}

/**
 * Follows the deletion of deliveries that have ended. It writes the next one even if that is not
 * parked: the row's lock is what orders this commit with one that is parking it.
 */
export function releaseNext(
  ended: readonly (PendingDelivery & LineKey & { at: number })[],
): Step[] {
  return byLine(ended).map(
    (delivery) => sql`
      UPDATE waybill.pending SET due_at = CASE WHEN due_at < ${PARKED} THEN due_at
        WHEN due_at - ${PARKED} > ${delivery.at} THEN due_at - ${PARKED} ELSE ${delivery.at} END
      WHERE ${isHeadOf(delivery)}`,
  );
}

/** Precedes the events' erasure. One that is unparked but is not a head will be parked again. */
export function releaseBehind(eventIds: readonly string[]): Step {
  // Compared with a bare column, SQLite seeks by `place` alone, which a whole backlog may share.
  const next = sql`
    ${SAME_LINE} AND (o.place, o.event_id) > (p.place, coalesce(p.event_id, p.event_id))
    ORDER BY o.place, o.event_id LIMIT 1`;
  // Given an equality on an index's first column, PostgreSQL may walk a queue that it takes for empty.
  return sql`
    UPDATE waybill.pending SET due_at = due_at % ${PARKED} FROM (
      SELECT (SELECT o.event_id ${next}) AS next_event_id, (SELECT o.id ${next}) AS next_id
      FROM waybill.pending p WHERE p.event_id IN (${list(eventIds)}) AND p.line IS NOT NULL
    ) behind WHERE event_id BETWEEN next_event_id AND next_event_id AND id = next_id`;
}
