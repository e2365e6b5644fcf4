import { describe, onTestFinished } from "vitest";
import type { Database } from "../../src/store/database.js";
import { openPostgres } from "../../src/store/postgres/open.js";
import { openSqlite } from "../../src/store/sqlite/open.js";
import { temporaryFolder } from "./folders.js";
import { freshDatabase, hasPostgres } from "./postgres.js";

/** Open until the running test ends. */
export async function openTestPostgres(url?: string) {
  const database = await openPostgres(url ?? (await freshDatabase()));
  onTestFinished(() => database.close());
  return database;
}

async function openTestSqlite() {
  const database = openSqlite(temporaryFolder());
  onTestFinished(() => database.close());
  return database;
}

/** Declares a suite once for each database. `open` gives a new, empty one. */
export function describeOnBoth(name: string, suite: (open: () => Promise<Database>) => void) {
  describe(`${name} on SQLite`, () => suite(openTestSqlite));
  describe.skipIf(!hasPostgres)(`${name} on PostgreSQL`, () => suite(() => openTestPostgres()));
}
