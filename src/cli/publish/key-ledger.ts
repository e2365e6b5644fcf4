import { createHash } from "node:crypto";
import Sqlite from "better-sqlite3";
import type { CheckedEvent } from "./check.js";

/** The idempotency keys that a file has used. It is on disk, since a file may hold any number. */
export class KeyLedger {
  readonly #database = new Sqlite("").exec(`
    CREATE TABLE keys (key TEXT PRIMARY KEY, content BLOB, line INTEGER) WITHOUT ROWID;
    BEGIN`);
  readonly #insert = this.#database.prepare("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)");
  readonly #findOther = this.#database
    .prepare("SELECT line FROM keys WHERE key = ? AND content <> ?")
    .pluck();

  /** Gives the earlier line, if any, on which the event's key stands for other content. */
  add(event: CheckedEvent, line: number): number | undefined {
    const key = `${event.tenant} ${event.idempotency_key}`;
    const subject = JSON.stringify([event.type, event.resource_id]);
    const content = createHash("sha256").update(subject).update(event.data.bytes).digest();
    if (this.#insert.run(key, content, line).changes === 1) return undefined;
    return this.#findOther.get(key, content) as number | undefined;
  }

  close(): void {
    this.#database.close();
  }
}
