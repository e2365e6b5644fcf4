import BetterSqlite from "better-sqlite3";
import { LRUCache } from "lru-cache";

export type Prepared = BetterSqlite.Statement<unknown[]>;

const WRITER_SETTINGS = [
  "journal_mode = WAL",
  // Flushes the log at every commit.
  "synchronous = FULL",
  // Overwrites what is deleted, so that an erased payload leaves no copy in a free page.
  "secure_delete = ON",
  "cache_size = -32768",
  "wal_autocheckpoint = 10000",
  `journal_size_limit = ${64 * 2 ** 20}`,
];

/** Every commit empties a reader's cache, so a large one would only hold what a download read. */
const READER_SETTINGS = ["cache_size = -2048"];

/** The shared SQL names tables by PostgreSQL's schema, which SQLite does not have. */
export function withoutSchema(text: string): string {
  return text.replaceAll("waybill.", "");
}

export class Connection {
  readonly sqlite: BetterSqlite.Database;
  readonly #prepared = new LRUCache<string, Prepared>({ max: 500 });

  constructor(file: string, readonly: boolean) {
    this.sqlite = new BetterSqlite(file, { readonly });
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
