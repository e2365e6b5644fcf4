import type { Database, Step } from "./database.js";
import { required, sql } from "./sql.js";

export type Fact =
  | "master_key_fingerprint"
  | "retiring_master_key"
  | "first_key_id"
  | "public_url"
  | "catalogue_revision";

export async function readFact(
  database: Pick<Database, "read">,
  name: Fact,
): Promise<string | undefined> {
  const [row] = await database.read<{ value: string }>(
    sql`SELECT value FROM waybill.installation WHERE name = ${name}`,
  );
  return row?.value;
}

/** Conflicts if the fact has been recorded already. */
export function recordFact(name: Fact, value: string): Step {
  return required(sql`
    INSERT INTO waybill.installation (name, value) VALUES (${name}, ${value})
    ON CONFLICT DO NOTHING`);
}

/** For commands that make links from the data alone. */
export async function rememberPublicUrl(database: Database, url: string): Promise<void> {
  if ((await readFact(database, "public_url")) === url) return;
  await database.commit([
    sql`
      INSERT INTO waybill.installation (name, value) VALUES ('public_url', ${url})
      ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
  ]);
}

export async function probeReading(database: Database): Promise<void> {
  await readFact(database, "master_key_fingerprint");
}

/** Writes more than a usual commit does, so that a disk's last free blocks do not pass for room. */
export function probeWriting(): Step[] {
  const filler = "0".repeat(256 * 1024);
  return [
    sql`DELETE FROM waybill.installation WHERE name = 'probe'`,
    sql`INSERT INTO waybill.installation (name, value) VALUES ('probe', ${filler}) ON CONFLICT DO NOTHING`,
  ];
}

/** The latest id of an event or an audit entry, which tells when it was made. */
export async function readNewestId(database: Pick<Database, "read">): Promise<string | undefined> {
  const [row] = await database.read<{ id: string }>(sql`
    SELECT id FROM (SELECT id FROM waybill.events ORDER BY id DESC LIMIT 1) newest_event
    UNION ALL SELECT id FROM (SELECT id FROM waybill.audit_log ORDER BY id DESC LIMIT 1) newest_entry
    ORDER BY id DESC LIMIT 1`);
  return row?.id;
}
