import type { Bulk, Database, Query, Step } from "./database.js";
import { required, sql } from "./sql.js";

/** One of the platform's own profiles. */
export interface ProfileRow {
  name: string;
  /** The checked profile as JSON text. */
  definition: string;
}

const CHECK: Bulk = {
  action: "check",
  table: "waybill.profiles",
  match: { name: "text", definition: "text" },
  onMiss: "conflict",
};

export function readProfiles(database: Database): Promise<ProfileRow[]> {
  return database.read(sql`SELECT name, definition FROM waybill.profiles ORDER BY name`);
}

/** Conflicts if the profile has changed, and keeps it from changing until the commit ends. */
export function holdProfile({ name, definition }: ProfileRow): Step {
  return { bulk: CHECK, rows: [[name, definition]] };
}

export function insertProfile({ name, definition }: ProfileRow): Step {
  return required(sql`
    INSERT INTO waybill.profiles (name, definition) VALUES (${name}, ${definition})
    ON CONFLICT DO NOTHING`);
}

/** Text inside a JSON string has its quotes escaped, so only the setting itself can match. */
function endpointsWith(name: string): Query {
  return sql`
    SELECT e.tenant_ref FROM waybill.endpoints e
    WHERE replace(e.settings, ${`"profile":"${name}"`}, '') <> e.settings`;
}

/** Finds an endpoint with the profile, or a deleted one whose deliveries can still be read. */
function anyUse(name: string): Query {
  const own = sql`tenant_ref = e.tenant_ref AND endpoint_ref = e.ref`;
  return sql`
    ${endpointsWith(name)} AND (e.deleted_at IS NULL
      OR EXISTS (SELECT 1 FROM waybill.pending WHERE ${own})
      OR EXISTS (SELECT 1 FROM waybill.finished WHERE ${own}))
    LIMIT 1`;
}

/**
 * If nothing uses the profile, a step that conflicts once an endpoint has been given it. Put it after
 * the step that changes the profile, which waits for endpoints that are being made.
 */
export async function guardIfUnused(database: Database, name: string): Promise<Step | undefined> {
  const [newest] = await database.read<{ ref: number | null }>(
    sql`SELECT max(ref) AS ref FROM waybill.endpoints`,
  );
  if ((await database.scan(anyUse(name))).length > 0) return undefined;
  // A deleted endpoint gains no deliveries, so the commit need not walk history again.
  return required(sql`
    SELECT 1 WHERE NOT EXISTS (
      ${endpointsWith(name)} AND (e.deleted_at IS NULL OR e.ref > ${newest?.ref ?? 0}))`);
}

/** Also outdates what any node remembers of the endpoints that have the profile. */
export function replaceProfile({ name, definition }: ProfileRow, next: string): Step[] {
  return [
    required(sql`
      UPDATE waybill.profiles SET definition = ${next}
      WHERE name = ${name} AND definition = ${definition}`),
    sql`UPDATE waybill.tenants SET version = version + 1 WHERE ref IN (${endpointsWith(name)})`,
  ];
}

export function deleteProfile(name: string): Step {
  return required(sql`DELETE FROM waybill.profiles WHERE name = ${name}`);
}
