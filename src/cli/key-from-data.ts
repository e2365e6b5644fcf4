import { systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import { PLATFORM_REF } from "../store/keys.js";
import { visitSqlite } from "../store/sqlite/open.js";
import { type KeyRequest, Keys } from "../tenants/keys.js";

export async function createPlatformKey(data: string, request: KeyRequest): Promise<string> {
  const database = visitSqlite(data);
  try {
    const { key } = await new Keys(database, new Ids(systemClock)).create(PLATFORM_REF, request);
    return key;
  } finally {
    await database.close();
  }
}
