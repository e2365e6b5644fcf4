import type { Bulk, Database, Lookup, Step } from "../database.js";
import { ERASABLE_COLUMNS, type Erasable } from "../erasure.js";
import { sql } from "../sql.js";
import type { RecordKey } from "./records.js";

/** A task or document that an event is about, or whose data it carries. */
export interface Subject {
  readonly kind: "task" | "document";
  readonly id: string;
  /** What filters judge it by, as of the event: a task's ingest source, a document's group. */
  readonly facet?: string | null;
}

export interface SubjectRow extends Subject {
  readonly eventId: string;
  readonly tenantRef: number;
}

const EVENTS_PER_SUBJECT = 100;

const INSERT_SUBJECTS: Bulk = {
  action: "insert",
  table: "waybill.event_subjects",
  set: { event_id: "uuid", kind: "text", id: "text", tenant_ref: "integer", facet: "text" },
  onMiss: "conflict",
};

const EVENTS_BY_SUBJECT: Lookup<keyof RecordKey | "kind"> = {
  arguments: { tenantRef: "integer", kind: "text", id: "text" },
  text: `
    SELECT ${ERASABLE_COLUMNS.text}
    FROM waybill.event_subjects s JOIN waybill.events e ON e.id = s.event_id
    WHERE s.tenant_ref = @tenantRef AND s.kind = @kind AND s.id = @id LIMIT ${EVENTS_PER_SUBJECT}`,
};

export function insertSubjects(subjects: readonly SubjectRow[]): Step {
  const rows = subjects.map(({ eventId, kind, id, tenantRef, facet = null }) => [
    eventId,
    kind,
    id,
    tenantRef,
    facet,
  ]);
  return { bulk: INSERT_SUBJECTS, rows };
}

/** Some events of each subject, or none if no subject has any. */
export function readSomeEventsOf(
  database: Database,
  kind: Subject["kind"],
  keys: readonly RecordKey[],
): Promise<Erasable[]> {
  return database.readEach(
    EVENTS_BY_SUBJECT,
    keys.map(({ tenantRef, id }) => ({ tenantRef, kind, id })),
  );
}

export function readSubjects(
  database: Database,
  tenantRef: number,
  eventId: string,
): Promise<Subject[]> {
  // The sum keeps the planner to the event's own key.
  return database.read(sql`
    SELECT kind, id, facet FROM waybill.event_subjects
    WHERE event_id = ${eventId} AND tenant_ref + 0 = ${tenantRef}`);
}
