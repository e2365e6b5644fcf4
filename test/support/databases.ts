import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, onTestFinished } from "vitest";
import type { Database } from "../../src/store/database.js";
import { openPostgres } from "../../src/store/postgres/open.js";
import { openSqlite } from "../../src/store/sqlite/open.js";
import { freshDatabase, hasPostgres } from "./postgres.js";

/** Open until the running test ends. */
export async function openTestPostgres(url?: string) {
  const database = await openPostgres(url ?? (await freshDatabase()));
  onTestFinished(() => database.close());
  return database;
}

async function openTestSqlite() {
  const folder = mkdtempSync(join(tmpdir(), "waybill-test-"));
  const database = openSqlite(folder);
  onTestFinished(async () => {
    await database.close();
    rmSync(folder, { recursive: true });
  });
  return database;
}

/** Declares a suite once for each database. `open` gives a new, empty one. */
export function describeOnBoth(name: string, suite: (open: () => Promise<Database>) => void) {
  describe(`${name} on SQLite`, () => suite(openTestSqlite));
  describe.skipIf(!hasPostgres)(`${name} on PostgreSQL`, () => suite(() => openTestPostgres()));
}
