import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { BUILT_IN_EVENT_TYPES } from "../../src/catalogue/built-in.js";
import type { Database } from "../../src/store/database.js";
import { sql } from "../../src/store/sql.js";

const ajv = new Ajv({ strict: true });
addFormats(ajv);

/** The catalogue lets receivers meet new members; what Waybill sends must hold only listed ones. */
function closed(schema: object) {
  return JSON.parse(JSON.stringify(schema), (_name, part) =>
    part?.type === "object" && part.properties ? { ...part, additionalProperties: false } : part,
  );
}

export function assertMatchesCatalogue(type: string, data: unknown) {
  const definition = BUILT_IN_EVENT_TYPES.get(type);
  if (!definition) throw new Error(`The catalogue has no event ${type}.`);
  if (!ajv.getSchema(type)) ajv.addSchema(closed(definition.schema), type);
  if (!ajv.validate(type, data)) throw new Error(`${type} breaks its schema: ${ajv.errorsText()}`);
}

/** Holds every built-in event in the database to the catalogue, in each form that it is sent in. */
export async function assertStoredEventsMatchCatalogue(database: Database) {
  const events = await database.scan<{ type: string; data: Buffer }>(sql`
    SELECT type, data FROM waybill.events WHERE origin NOT IN ('published', 'example') UNION ALL
    SELECT e.type, v.data FROM waybill.event_variants v JOIN waybill.events e ON e.id = v.event_id`);
  for (const { type, data } of events) assertMatchesCatalogue(type, JSON.parse(data.toString()));
}
