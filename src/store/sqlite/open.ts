import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import BetterSqlite from "better-sqlite3";
import { SetupError } from "../../base/setup-error.js";
import type { Database } from "../database.js";
import { type Dialect, MIGRATIONS } from "../migrations.js";
import { Connection, withoutSchema } from "./connection.js";
import { SqliteDatabase } from "./database.js";
import type { Failure } from "./messages.js";
import { FIXED_STATISTICS } from "./statistics.js";

export const DATABASE_FILE = "waybill.db";
const LOCK_FILE = "serve.lock";

const DIALECT: Dialect = {
  integer: "INTEGER",
  text: "TEXT",
  uuid: "TEXT",
  bytes: "BLOB",
  serialKey: "INTEGER PRIMARY KEY AUTOINCREMENT",
  clustered: "WITHOUT ROWID",
};

/** SQLite gives its log and index files the mode of the database file. */
function privateFile(folder: string, name: string): string {
  const file = join(folder, name);
  // Closing any handle to a file drops this process's locks on it, so one that exists is left alone.
  if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  return file;
}

/** The operating system holds the lock, so it ends with the process, however that ends. */
function lockFolder(folder: string, remedy: string): () => void {
  const lock = new BetterSqlite(privateFile(folder, LOCK_FILE), { timeout: 1000 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if ((error as Failure).code !== "SQLITE_BUSY") throw error;
    throw new SetupError(
      `Another Waybill process is already using the data folder ${folder}. ${remedy}`,
    );
  }
}

function migrate(file: string): void {
  const { sqlite } = new Connection(file, "writer");
  const run = sqlite.transaction(() => {
    const version = sqlite.pragma("user_version", { simple: true }) as number;
    if (version > MIGRATIONS.length) {
      throw new SetupError(`${file} was written by a newer Waybill. Upgrade this one to open it.`);
    }
    if (version === MIGRATIONS.length) return;
    for (const migration of MIGRATIONS.slice(version)) {
      sqlite.exec(withoutSchema(migration(DIALECT)));
    }
    sqlite.exec(FIXED_STATISTICS);
    sqlite.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  try {
    run.immediate();
  } finally {
    sqlite.close();
  }
}

function open(folder: string, takeLock: () => () => void): Database {
  let unlock = (): void => {};
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    unlock = takeLock();
    const file = privateFile(folder, DATABASE_FILE);
    migrate(file);
    return new SqliteDatabase(file, unlock);
  } catch (error) {
    unlock();
    if (error instanceof SetupError) throw error;
    throw new SetupError(`Cannot use the data folder ${folder}: ${(error as Error).message}`);
  }
}

/** Opens the folder for its one server, making it if it is new. */
export function openSqlite(folder: string): Database {
  return open(folder, () => lockFolder(folder, "Stop it, or pass a different --data."));
}

export function existingFileIn(folder: string): string {
  const file = join(folder, DATABASE_FILE);
  if (existsSync(file)) return file;
  throw new SetupError(`${folder} holds no Waybill data. Pass the server's folder as --data.`);
}

/** Opens an installation for a command that may run beside its server. */
export function visitSqlite(folder: string): Database {
  existingFileIn(folder);
  return open(folder, () => () => {});
}

/** Opens a stopped installation to read it whole. No server can start on it until `close`. */
export function readStoppedSqlite(folder: string): {
  sqlite: BetterSqlite.Database;
  close(): void;
} {
  const file = existingFileIn(folder);
  const unlock = lockFolder(folder, "Stop it first.");
  // A writer's closing would fold a killed server's log into the file, but removes an empty one,
  // such as an interrupted move leaves.
  const hasLog = Boolean(statSync(`${file}-wal`, { throwIfNoEntry: false })?.size);
  const sqlite = new BetterSqlite(file, { readonly: hasLog });
  sqlite.pragma("query_only = ON");
  return {
    sqlite,
    close() {
      sqlite.close();
      unlock();
    },
  };
}
