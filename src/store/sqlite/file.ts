import { existsSync } from "node:fs";
import BetterSqlite from "better-sqlite3";
import { SetupError } from "../../base/setup-error.js";
import type { Database, Query } from "../database.js";
import { withoutSchema } from "./connection.js";
import { existingFileIn } from "./open.js";

/** A database that is only read, as it is: beside its server or without one, and never upgraded. */
export class SqliteFile implements Pick<Database, "read" | "scan" | "close"> {
  readonly #sqlite: BetterSqlite.Database;

  static inFolder(folder: string): SqliteFile {
    const file = existingFileIn(folder);
    try {
      // A writer's closing would fold a killed server's log into the file. A reader's would leave a new log.
      return new SqliteFile(file, existsSync(`${file}-wal`));
    } catch (error) {
      throw new SetupError(
        `Cannot open ${file}: ${(error as Error).message}. Run this as the server's user.`,
      );
    }
  }

  constructor(file: string, readonly = true) {
    this.#sqlite = new BetterSqlite(file, { readonly, fileMustExist: true });
  }

  get schemaVersion(): number {
    return this.#sqlite.pragma("user_version", { simple: true }) as number;
  }

  /** The first fault in the file's structure, if it has one. It reads every page. */
  findDamage(): string | undefined {
    const verdict = this.#sqlite.pragma("quick_check(1)", { simple: true }) as string;
    return verdict === "ok" ? undefined : verdict;
  }

  /** Reads from one snapshot, so writers neither wait for it nor make it start again. */
  copyTo(emptyFile: string): void {
    this.#sqlite.prepare("VACUUM INTO ?").run(emptyFile);
  }

  async read<Row>({ text, values }: Query): Promise<Row[]> {
    return this.#sqlite.prepare(withoutSchema(text)).all(values) as Row[];
  }

  scan<Row>(query: Query): Promise<Row[]> {
    return this.read(query);
  }

  async close(): Promise<void> {
    this.#sqlite.close();
  }
}
