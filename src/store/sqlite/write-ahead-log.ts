import type { Connection } from "./connection.js";

/** At 8 KiB each. Below the length at which a commit would stop to copy the log itself. */
const LONG_PAGES = 5000;
const FEW_PAGES = 500;
const MOST_PASSES = 3;

export class WriteAheadLog {
  constructor(private readonly connection: Connection) {}

  get isLong(): boolean {
    return this.#pages().log > LONG_PAGES;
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
