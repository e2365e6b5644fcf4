import type { Database, Step } from "./database.js";
import { required, sql } from "./sql.js";

export type Fact = "master_key_fingerprint" | "first_key_id";

export async function readFact(database: Database, name: Fact): Promise<string | undefined> {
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
