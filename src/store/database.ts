/**
 * What the stores need from a database. There are no interactive transactions: code reads, decides,
 * then commits a list of steps that guard what it read. So no transaction waits on the event loop,
 * and any number of callers can share one commit.
 *
 * SQL is written once for both databases. It names tables as `waybill.NAME`, and keeps times
 * (Unix milliseconds) and booleans (0 or 1) as integers.
 */
export interface Database {
  /** True if no other node can use this database, so that what this one remembers is current. */
  readonly exclusive: boolean;
  /** A quick query that an index bounds. */
  read<Row>(query: Query): Promise<Row[]>;
  /** Runs a quick query once for each set of arguments, and gives all their rows, in order. */
  readEach<Row, Name extends string>(
    lookup: Lookup<Name>,
    argumentSets: readonly Record<Name, Value>[],
  ): Promise<Row[]>;
  /** A query that may be slow. It never delays `read` or `commit`. */
  scan<Row>(query: Query): Promise<Row[]>;
  /** Applies every step or none, and resolves once that is flushed to disk. */
  commit(steps: readonly Step[]): Promise<StepResult[]>;
  /** Drops the copies of deleted rows that the database still holds in its own log. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export type Value = string | number | Uint8Array | null;

/** SQL with a `?` for each value. */
export interface Query {
  readonly text: string;
  readonly values: readonly Value[];
}

export type ColumnType = "integer" | "text" | "uuid" | "bytes";
export type Columns<Name extends string = string> = Readonly<Record<Name, ColumnType>>;

/** A SELECT that refers to each argument as `@name`. Keep it in a constant: it is prepared once. */
export interface Lookup<Name extends string> {
  readonly arguments: Columns<Name>;
  readonly text: string;
}

/**
 * One change to many rows, which each database carries out in its own fastest way. A row lists the
 * `match` columns, then the `set` columns. It misses if an insert finds its key taken, or if any
 * other action finds nothing that matches. Keep it in a constant: it is prepared once.
 */
export interface Bulk {
  readonly action: "insert" | "update" | "delete" | "check";
  readonly table: string;
  /** In the order of the index that finds the row. */
  readonly match?: Columns;
  readonly set?: Columns;
  /**
   * For an insert whose `match` columns are taken: the assignments that fold the new row, named
   * `excluded`, into the one that is `stored`. No two rows of one step may share those columns.
   */
  readonly merge?: string;
  /** `conflict` undoes the commit; `report` lists the row in `missed`, and is not for inserts. */
  readonly onMiss: "conflict" | "report" | "ignore";
  /** Lets a checked row change while the commit is under way, where a lock would cost too much. */
  readonly lockFree?: boolean;
  /** No other index could find the row, so a plan that is made on an empty table stays right. */
  readonly hasOneIndex?: boolean;
}

export interface BulkStep {
  readonly bulk: Bulk;
  readonly rows: readonly (readonly Value[])[];
}

export interface QueryStep extends Query {
  /** Undoes the commit if the statement changes or finds no row. */
  readonly required?: boolean;
  /** Its bytes are one piece of a long stream, which must not pile up in memory. */
  readonly isStreamed?: boolean;
}

export type Step = BulkStep | QueryStep;

export interface StepResult<Row = unknown> {
  /** How many rows were changed or found. */
  readonly count: number;
  /** What a query step selected or returned. */
  readonly rows: Row[];
  /** The positions of a bulk step's rows that missed. */
  readonly missed: number[];
}

/** A commit was undone because what its caller had read has changed. Read again, then retry. */
export class Conflict extends Error {}

/** The disk is full or the database is away. A commit that ends so may still have been applied. */
export class StorageUnavailable extends Error {}

/** The database gave a statement up because it ran past its time. */
export class TooSlow extends StorageUnavailable {}
