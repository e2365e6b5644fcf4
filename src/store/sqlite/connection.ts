import BetterSqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";

export type Prepared = BetterSqlite.Statement<unknown[]>;

const WRITER_SETTINGS = [
  // Takes effect only in a new file. The system's cost of a write depends little on its size.
  "page_size = 8192",
  "journal_mode = WAL",
  // Flushes the log at every commit.
  "synchronous = FULL",
  // Overwrites what is deleted, so that an erased payload leaves no copy in a free page.
  "secure_delete = ON",
  "cache_size = -32768",
  // Only a backstop: the log is copied beside the commits before it gets so long.
  "wal_autocheckpoint = 8000",
  `journal_size_limit = ${64 * 2 ** 20}`,
];

const READER_SETTINGS = [
  // It changes no row, but may run a checkpoint, which must be flushed.
  "query_only = ON",
  "synchronous = FULL",
  // Every commit empties a reader's cache, so a large one would only hold what a download read.
  "cache_size = -2048",
];

/** The shared SQL names tables by PostgreSQL's schema, which SQLite does not have. */
export function withoutSchema(text: string): string {
  return text.replaceAll("waybill.", "");
}

export class Connection {
  readonly sqlite: BetterSqlite.Database;
  readonly #prepared = new LRUCache<string, Prepared>({ max: 500 });

  constructor(file: string, readonly: boolean) {
    this.sqlite = new BetterSqlite(file);
    for (const setting of readonly ? READER_SETTINGS : WRITER_SETTINGS) this.sqlite.pragma(setting);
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
