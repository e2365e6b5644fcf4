import { systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import type { Config } from "../config.js";
import { PLATFORM_REF } from "../store/keys.js";
import { visitPostgres } from "../store/postgres/open.js";
import { visitSqlite } from "../store/sqlite/open.js";
import { type KeyRequest, Keys } from "../tenants/keys.js";

export async function createPlatformKey(
  { data, databaseUrl }: Pick<Config, "data" | "databaseUrl">,
  request: KeyRequest,
): Promise<string> {
  const database = databaseUrl === undefined ? visitSqlite(data) : await visitPostgres(databaseUrl);
  try {
    const { key } = await new Keys(database, new Ids(systemClock)).create(PLATFORM_REF, request);
    return key;
  } finally {
    await database.close();
  }
}
