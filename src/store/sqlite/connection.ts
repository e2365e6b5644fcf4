import BetterSqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { KIB, MIB } from "../../base/sizes.js";

export type Prepared = BetterSqlite.Statement<unknown[]>;

/** The system's cost of a write depends little on its size. Only a new file takes it. */
export const PAGE_BYTES = 8 * KIB;
/** A commit that leaves the log longer stops to copy it. Usually the scanner has done that before. */
export const MAX_LOG_BYTES = 64 * MIB;

const WRITER_SETTINGS = [
  `page_size = ${PAGE_BYTES}`,
  "journal_mode = WAL",
  // Flushes the log at every commit.
  "synchronous = FULL",
  // Overwrites what is deleted, so that an erased payload leaves no copy in a free page.
  "secure_delete = ON",
  "cache_size = -32768",
  `wal_autocheckpoint = ${MAX_LOG_BYTES / PAGE_BYTES}`,
  `journal_size_limit = ${MAX_LOG_BYTES}`,
];

// Every commit empties a reader's cache, so a large one would only hold what a download read.
const READER_SETTINGS = ["cache_size = -2048"];

const SETTINGS = {
  writer: WRITER_SETTINGS,
  reader: READER_SETTINGS,
  // It changes no row, but runs checkpoints, which must be flushed.
  scanner: [...READER_SETTINGS, "query_only = ON", "synchronous = FULL"],
};

export type ConnectionRole = keyof typeof SETTINGS;

/** The shared SQL names tables by PostgreSQL's schema, which SQLite does not have. */
export function withoutSchema(text: string): string {
  return text.replaceAll("waybill.", "");
}

export class Connection {
  readonly sqlite: BetterSqlite.Database;
  readonly #prepared = new LRUCache<string, Prepared>({ max: 500 });

  constructor(file: string, role: ConnectionRole) {
    this.sqlite = new BetterSqlite(file, { readonly: role === "reader" });
    for (const setting of SETTINGS[role]) this.sqlite.pragma(setting);
  }

  prepare(text: string): Prepared {
    let statement = this.#prepared.get(text);
    if (!statement) {
      statement = this.sqlite.prepare(withoutSchema(text));
      this.#prepared.set(text, statement);
    }
    return statement;
  }
}
