import type { Config } from "../config.js";
import type { Database } from "../store/database.js";
import { visitPostgres } from "../store/postgres/open.js";
import { visitSqlite } from "../store/sqlite/open.js";

export type Whereabouts = Pick<Config, "data" | "databaseUrl">;

/** Works on an installation's data, also while its server runs. */
export async function visit<Result>(
  { data, databaseUrl }: Whereabouts,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = databaseUrl === undefined ? visitSqlite(data) : await visitPostgres(databaseUrl);
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}
