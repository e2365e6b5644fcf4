import type { Database, Lookup, Step } from "./database.js";
import { recordFact } from "./installation.js";
import { required, sql } from "./sql.js";

/** One of the platform's own event types. */
export interface EventTypeRow {
  name: string;
  /** The catalogue's revision when it was last put. */
  revision: string;
  /** JSON text. */
  description: string;
  example: Buffer;
  schema: Buffer | null;
}

const BY_NAME: Lookup<"name"> = {
  arguments: { name: "text" },
  text: `
    SELECT name, revision, description, example, json_schema AS "schema"
    FROM waybill.event_types WHERE name = @name`,
};

export function listEventTypeRevisions(
  database: Database,
): Promise<Pick<EventTypeRow, "name" | "revision">[]> {
  return database.read(sql`SELECT name, revision FROM waybill.event_types`);
}

export function readEventTypes(
  database: Database,
  names: readonly string[],
): Promise<EventTypeRow[]> {
  return database.readEach(
    BY_NAME,
    names.map((name) => ({ name })),
  );
}

/** Conflicts if the catalogue has changed since it was read, so its changes happen one at a time. */
export function advanceRevision(before: string | undefined, next: string): Step {
  if (before === undefined) return recordFact("catalogue_revision", next);
  return required(sql`
    UPDATE waybill.installation SET value = ${next}
    WHERE name = 'catalogue_revision' AND value = ${before}`);
}

export function saveEventType({
  name,
  revision,
  description,
  example,
  schema,
}: EventTypeRow): Step {
  return sql`
    INSERT INTO waybill.event_types (name, revision, description, example, json_schema)
    VALUES (${name}, ${revision}, ${description}, ${example}, ${schema})
    ON CONFLICT (name) DO UPDATE SET revision = excluded.revision,
      description = excluded.description, example = excluded.example,
      json_schema = excluded.json_schema`;
}

export function deleteEventType(name: string): Step {
  return sql`DELETE FROM waybill.event_types WHERE name = ${name}`;
}
