import type { Bulk, Database, Lookup, Step } from "../database.js";
import { ERASABLE_COLUMNS, type Erasable } from "../erasure.js";
import type { RecordKey } from "./records.js";

/** A task or document that an event is about, or whose data it carries. */
export interface Subject {
  readonly kind: "task" | "document";
  readonly id: string;
}

export interface SubjectRow extends Subject {
  readonly eventId: string;
  readonly tenantRef: number;
}

const EVENTS_PER_SUBJECT = 100;

const INSERT_SUBJECTS: Bulk = {
  action: "insert",
  table: "waybill.event_subjects",
  set: { event_id: "uuid", kind: "text", id: "text", tenant_ref: "integer" },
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
  const rows = subjects.map(({ eventId, kind, id, tenantRef }) => [eventId, kind, id, tenantRef]);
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
