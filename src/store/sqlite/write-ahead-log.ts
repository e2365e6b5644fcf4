import { type Connection, MAX_LOG_BYTES, PAGE_BYTES } from "./connection.js";

/** Leaves room for what is committed while the log is copied. */
const LONG_PAGES = (0.6 * MAX_LOG_BYTES) / PAGE_BYTES;
const FEW_PAGES = 500;
const MOST_PASSES = 3;

export class WriteAheadLog {
  constructor(private readonly connection: Connection) {}

  /** Only a hint, so it never throws: the commits before it must be answered. */
  get isLong(): boolean {
    try {
      return this.#pages().log > LONG_PAGES;
    } catch {
      return false;
    }
  }

  /** Copies it into the database, and then what another thread has committed meanwhile. */
  checkpoint(): void {
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const before = this.#pages().checkpointed;
      this.connection.sqlite.pragma("wal_checkpoint(PASSIVE)");
      const { log, checkpointed } = this.#pages();
      const isHeldByReader = checkpointed === before;
      if (isHeldByReader || log - checkpointed < FEW_PAGES) return;
    }
  }

  /** Gives false if a reader is in the way: waiting for it would hold up every commit. */
  empty(): boolean {
    const { sqlite } = this.connection;
    const timeout = sqlite.pragma("busy_timeout", { simple: true });
    sqlite.pragma("busy_timeout = 20");
    try {
      return !sqlite.pragma("wal_checkpoint(TRUNCATE)", { simple: true });
    } finally {
      sqlite.pragma(`busy_timeout = ${timeout}`);
    }
  }

  #pages(): { log: number; checkpointed: number } {
    const row = this.connection.prepare("PRAGMA wal_checkpoint(NOOP)").get();
    return row as { log: number; checkpointed: number };
  }
}
