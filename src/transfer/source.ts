import { hash } from "node:crypto";
import { statSync } from "node:fs";
import type BetterSqlite from "better-sqlite3";
import { SetupError } from "../base/setup-error.js";
import { MIB } from "../base/sizes.js";
import type { Value } from "../store/database.js";
import { MIGRATIONS } from "../store/migrations.js";

const BATCH_ROWS = 5000;
const BATCH_BYTES = 8 * MIB;

export interface SourceTable {
  name: string;
  count: number;
  /** The highest key that the table has ever given out, if it numbers its rows. */
  lastSerial: number | null;
}

/** A stopped SQLite installation, read by its own schema. */
export class Source {
  readonly tables: SourceTable[];

  constructor(private readonly sqlite: BetterSqlite.Database) {
    const version = sqlite.pragma("user_version", { simple: true }) as number;
    if (version !== MIGRATIONS.length) {
      throw new SetupError(
        version > MIGRATIONS.length
          ? `${sqlite.name} was written by a newer Waybill. Upgrade this one to move it.`
          : `${sqlite.name} was written by an older Waybill. Start and stop this one on it first.`,
      );
    }
    const listing = sqlite.prepare<[], Omit<SourceTable, "count">>(`
      SELECT name, (SELECT seq FROM sqlite_sequence WHERE name = t.name) AS lastSerial
      FROM sqlite_schema t WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`);
    this.tables = listing.all().map((table) => ({
      ...table,
      count: sqlite.prepare(`SELECT count(*) FROM "${table.name}"`).pluck().get() as number,
    }));
  }

  get masterKeyFingerprint(): string | undefined {
    return this.#fact("master_key_fingerprint");
  }

  get isRotating(): boolean {
    return this.#fact("retiring_master_key") !== undefined;
  }

  /** Differs for another installation, and for this one once a server has run on it again. */
  get signature(): string {
    const changedAt = statSync(this.sqlite.name).mtimeMs;
    return hash("sha256", JSON.stringify([this.masterKeyFingerprint, this.tables, changedAt]));
  }

  *batches(table: string, columns: readonly string[]): Generator<Value[][]> {
    const select = this.sqlite.prepare<[], Value[]>(`SELECT ${columns} FROM "${table}"`);
    let batch: Value[][] = [];
    let bytes = 0;
    for (const row of select.raw().iterate()) {
      batch.push(row);
      for (const value of row) if (typeof value !== "number") bytes += value?.length ?? 0;
      if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  #fact(name: string): string | undefined {
    const query = "SELECT value FROM installation WHERE name = ?";
    return this.sqlite.prepare<[string], string>(query).pluck().get(name);
  }
}
