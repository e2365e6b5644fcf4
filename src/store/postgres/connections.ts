import pg from "pg";
import { SECOND } from "../../base/clock.js";
import { StorageUnavailable } from "../database.js";
import { isRefusal, outage, storeError } from "./errors.js";
import { Exchange, type Outcome } from "./exchange.js";
import { KeptStatements } from "./kept-statements.js";
import type { Statement } from "./statements.js";

export interface Limits {
  connections: number;
  /** How long a small transaction may take. */
  patienceMs: number;
}

/** A large transaction gets a millisecond more for each of these. */
const SLOWEST_BYTES_PER_MS = 1000;
const TICKS = 8;

/**
 * Every query is written for an index, and statistics are no guide to a queue, which is empty one
 * moment and long the next. So the planner is left with index scans and nested loops. A bitmap scan
 * is off too, because it does not mark the index entries of dead rows for the next scan to skip.
 */
const PLANNER_SETTINGS = [
  "enable_seqscan",
  "enable_bitmapscan",
  "enable_hashjoin",
  "enable_mergejoin",
  "jit",
].map((name) => `set_config('${name}', 'off', true)`);

/** Each setting ends with its transaction, so none stays on a connection that a pooler shares. */
const ISOLATION: Statement = { text: "SET transaction_isolation = 'read committed'", isKept: true };
const SETTINGS = `
  SELECT pg_backend_pid() AS pid, ${PLANNER_SETTINGS},
    set_config('max_parallel_workers_per_gather', '0', true),
    set_config('bytea_output', 'hex', true), set_config('statement_timeout', $1, true),
    CASE current_setting('synchronous_commit')
      WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`;

function sizeOf(statements: readonly Statement[]): number {
  let size = 0;
  for (const { values = [] } of statements) for (const value of values) size += value?.length ?? 0;
  return size;
}

/** Counts ticks, not time, so that a pause of this process is not taken for the server's silence. */
function afterRunningFor(ms: number, action: () => void): NodeJS.Timeout {
  let left = TICKS;
  return setInterval(() => --left === 0 && action(), ms / TICKS);
}

/** A pool on which every transaction is answered, or given up, within its time. */
export class Connections {
  readonly #pool: pg.Pool;
  readonly #patienceMs: number;
  readonly #kept = new WeakMap<pg.PoolClient, KeptStatements>();
  #running = 0;
  /** While the server is silent, one caller at a time waits for it, and the rest fail at once. */
  #isSilent = false;

  constructor(config: pg.ClientConfig, { connections, patienceMs }: Limits) {
    this.#patienceMs = patienceMs;
    this.#pool = new pg.Pool({ ...config, max: connections, connectionTimeoutMillis: patienceMs });
    // A broken connection fails the transaction on it, if any, and the pool drops it.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  async transact(statements: readonly Statement[]): Promise<Outcome[]> {
    if (this.#isSilent && this.#running > 0) {
      throw new StorageUnavailable("PostgreSQL is unavailable: it does not answer");
    }
    this.#running++;
    try {
      const client = await this.#pool.connect().catch((error: unknown) => {
        throw outage(error);
      });
      return await this.#exchange(client, statements);
    } finally {
      this.#running--;
    }
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  async #exchange(client: pg.PoolClient, statements: readonly Statement[]): Promise<Outcome[]> {
    const patienceMs = this.#patienceMs + Math.floor(sizeOf(statements) / SLOWEST_BYTES_PER_MS);
    const opening = [ISOLATION, { text: SETTINGS, values: [String(patienceMs)], isKept: true }];
    const all = [...opening, ...statements];
    const kept = this.#kept.get(client) ?? new KeptStatements(client);
    this.#kept.set(client, kept);
    // The server gives up first, so a statement that is only slow does not count as silence.
    const watchdog = afterRunningFor(patienceMs + SECOND, () => {
      this.#isSilent = true;
      client.connection.stream.destroy(new Error("it does not answer"));
    });
    try {
      const outcomes = await new Promise<Outcome[]>((resolve, reject) => {
        client.query(new Exchange(all, kept, resolve, reject));
      });
      this.#isSilent = false;
      kept.noteSuccess(all, outcomes[1]?.rows[0]?.pid);
      client.release();
      return outcomes.slice(opening.length);
    } catch (error) {
      client.release(!isRefusal(error));
      throw storeError(error);
    } finally {
      clearInterval(watchdog);
    }
  }
}
