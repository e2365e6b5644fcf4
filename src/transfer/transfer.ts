import { SetupError } from "../base/setup-error.js";
import { type KeySources, readSealer } from "../secrets/master-key.js";
import { connectionConfig, withCurrentSchema } from "../store/postgres/open.js";
import { readStoppedSqlite } from "../store/sqlite/open.js";
import { Source, type SourceTable } from "./source.js";
import { Target } from "./target.js";

export interface Transfer {
  folder: string;
  databaseUrl: string;
  /** If none is given, the folder's own is checked. */
  keys: Omit<KeySources, "data">;
  onProgress(table: SourceTable, copied: number): void;
}

async function copyTable(
  source: Source,
  target: Target,
  table: SourceTable,
  onProgress: Transfer["onProgress"],
): Promise<void> {
  const { name, count, lastSerial } = table;
  const columns = await target.columnsOf(name);
  let copied = 0;
  for (const rows of source.batches(name, Object.keys(columns))) {
    onProgress(table, copied);
    await target.insert(name, columns, rows);
    copied += rows.length;
  }
  if (lastSerial) await target.continueSerial(name, lastSerial);
  const arrived = await target.count(name);
  if (arrived !== count) {
    throw new SetupError(`${name} has ${count} rows, but ${arrived} arrived. Nothing was moved.`);
  }
  onProgress(table, arrived);
}

async function copyAll(source: Source, target: Target, { onProgress }: Transfer): Promise<boolean> {
  if ((await target.movedFrom()) === source.signature) return false;
  for (const { name } of source.tables) {
    if (!(await target.hasRows(name))) continue;
    throw new SetupError(
      "The database is not empty: it already holds a Waybill installation. Use another, or, if nothing in that one is needed, stop its nodes and run: DROP SCHEMA waybill CASCADE",
    );
  }
  for (const table of source.tables) await copyTable(source, target, table, onProgress);
  await target.finish(
    source.signature,
    source.tables.map(({ name }) => name),
  );
  return true;
}

/**
 * Copies a SQLite installation to PostgreSQL in one transaction, so an interruption leaves nothing
 * behind. Resolves to false if an earlier run has done it already.
 */
export async function transfer(request: Transfer): Promise<boolean> {
  const config = connectionConfig(request.databaseUrl, "waybill-migrate");
  const { sqlite, close } = readStoppedSqlite(request.folder);
  try {
    const source = new Source(sqlite);
    if (source.isRotating) {
      throw new SetupError(
        "A rotation of the master key is under way. Start the server on this folder until it has ended, then stop it and migrate.",
      );
    }
    const sealing = source.masterKeyFingerprint;
    if (sealing) readSealer({ sealing, retiring: null }, { data: request.folder, ...request.keys });
    return await withCurrentSchema(config, (client) =>
      copyAll(source, new Target(client), request),
    );
  } finally {
    close();
  }
}
