import type { Database, Lookup, Query, Step, StepResult, Value } from "../database.js";
import { Connection } from "./connection.js";
import { storeError } from "./errors.js";
import type { Failure } from "./messages.js";
import { ThreadClient } from "./thread-client.js";

/** Quick reads run on the event loop, where they cost less than a message to a thread would. */
export class SqliteDatabase implements Database {
  readonly exclusive = true;
  readonly #writer: ThreadClient;
  readonly #reader: Connection;
  readonly #inOneSnapshot: (read: () => unknown[]) => unknown[];
  #scanner: ThreadClient | undefined;
  #lastCheckpoint: Promise<unknown> = Promise.resolve();
  #checkpointsAsked = 0;
  #isClosing = false;

  constructor(
    private readonly file: string,
    private readonly onClosed: () => void,
  ) {
    this.#writer = new ThreadClient({ file, role: "writer" }, () => {
      // If it fails, the log keeps what it holds, and the next commit asks again.
      if (this.#checkpointsAsked > 0 || this.#isClosing) return;
      this.#inTurn(() => this.#copyLog()).catch(() => {});
    });
    this.#reader = new Connection(file, "reader");
    this.#inOneSnapshot = this.#reader.sqlite.transaction((read: () => unknown[]) => read());
  }

  async read<Row>({ text, values }: Query): Promise<Row[]> {
    try {
      return this.#reader.prepare(text).all(values) as Row[];
    } catch (error) {
      throw storeError(error as Failure);
    }
  }

  async readEach<Row, Name extends string>(
    lookup: Lookup<Name>,
    argumentSets: readonly Record<Name, Value>[],
  ): Promise<Row[]> {
    try {
      const statement = this.#reader.prepare(lookup.text);
      return this.#inOneSnapshot(() => argumentSets.flatMap((set) => statement.all(set))) as Row[];
    } catch (error) {
      throw storeError(error as Failure);
    }
  }

  async scan<Row>(query: Query): Promise<Row[]> {
    const results = await this.#startedScanner().run("scan", [query]);
    return results.flatMap(({ rows }) => rows as Row[]);
  }

  commit(steps: readonly Step[]): Promise<StepResult[]> {
    return this.#writer.run("commit", steps);
  }

  async scrub(): Promise<void> {
    await this.#inTurn(() => this.#writer.run("scrub"));
  }

  /** The writer closes last, since the last connection folds the log into the database. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await this.#lastCheckpoint;
    this.#reader.sqlite.close();
    await this.#scanner?.close();
    await this.#writer.close();
    this.onClosed();
  }

  #startedScanner(): ThreadClient {
    this.#scanner ??= new ThreadClient({ file: this.file, role: "scanner" });
    return this.#scanner;
  }

  /** SQLite refuses a checkpoint while another runs, and a scrub is one too. */
  async #inTurn(checkpoint: () => Promise<unknown>): Promise<void> {
    this.#checkpointsAsked++;
    const done = this.#lastCheckpoint.then(checkpoint).finally(() => this.#checkpointsAsked--);
    this.#lastCheckpoint = done.catch(() => {});
    await done;
  }

  /** Commits go on while most of it is copied. Only the writer can copy its very end. */
  async #copyLog(): Promise<void> {
    await this.#startedScanner().run("checkpoint");
    await this.#writer.run("checkpoint");
  }
}
