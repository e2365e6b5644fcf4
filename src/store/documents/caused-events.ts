import type { Database, Query } from "../database.js";
import type { EventRow } from "../events.js";
import { and, sql } from "../sql.js";
import type { RecordKey } from "./records.js";
import type { Subject } from "./subjects.js";

export type EventFacts = Pick<EventRow, "id" | "type" | "origin" | "tenantVersion">;

const FACTS = sql`e.id, e.type, e.origin, e.tenant_version AS "tenantVersion"`;

const OWN_TYPES: Record<Subject["kind"], Query> = {
  task: sql`(e.type LIKE 'task.%' OR e.type LIKE 'extraction.%')`,
  document: sql`(e.type LIKE 'document.%' OR e.type LIKE 'confirmation.%')`,
};

function eventsOf({ tenantRef, kind, id }: Subject & RecordKey): Query {
  return sql`
    FROM waybill.event_subjects s CROSS JOIN waybill.events e
    WHERE s.tenant_ref = ${tenantRef} AND s.kind = ${kind} AND s.id = ${id} AND e.id = s.event_id`;
}

export async function readEventFacts(
  database: Database,
  { tenantRef, id }: RecordKey,
): Promise<EventFacts | undefined> {
  const [event] = await database.read<EventFacts>(sql`
    SELECT ${FACTS} FROM waybill.events e WHERE e.id = ${id} AND e.tenant_ref = ${tenantRef}`);
  return event;
}

/** The events that are about the task or document, or carry its data, newest first. */
export function listCausedEvents(
  database: Database,
  subject: Subject & RecordKey,
  beforeId: string | undefined,
  limit: number,
): Promise<EventFacts[]> {
  return database.read(sql`
    SELECT ${FACTS} ${eventsOf(subject)} ${and(beforeId, (id) => sql`s.event_id < ${id}`)}
    ORDER BY s.event_id DESC LIMIT ${limit}`);
}

/** How many of the events that its trail counts are still stored. */
export async function countOwnEvents(
  database: Database,
  subject: Subject & RecordKey,
): Promise<number> {
  const [row] = await database.scan<{ count: number }>(sql`
    SELECT count(*) AS count ${eventsOf(subject)} AND ${OWN_TYPES[subject.kind]}`);
  return row?.count ?? 0;
}
