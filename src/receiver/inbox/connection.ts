/** The part of a better-sqlite3 `Database` that the inbox uses. */
export interface SqliteDatabase {
  readonly inTransaction: boolean;
  exec(sql: string): unknown;
  pragma(sql: string, options?: { simple: boolean }): unknown;
  prepare(sql: string): { all(values: object): unknown[] };
}

/** The part of a pg `Pool` or `Client` that the inbox uses. */
export interface PostgresDatabase {
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** What differs between the two databases. Statements number their values from `$1`. */
export interface Connection {
  bytesType: string;
  /** Ends a SELECT whose row no other process may take meanwhile. */
  lockClause: string;
  createSchema(sql: string): Promise<void>;
  query<Row>(sql: string, values: unknown[]): Promise<Row[]>;
  /** Resolves only once the write is committed and flushed. `proof` selects the written row. */
  commit(write: Statement, proof: Statement): Promise<void>;
}

type Statement = [sql: string, values: unknown[]];

const SYNCHRONOUS_FULL = 2;
const SCHEMA_LOCK = 0x77617962;

export function connect(database: SqliteDatabase | PostgresDatabase): Connection {
  if (typeof database === "object" && database !== null) {
    if ("pragma" in database) return sqliteConnection(database);
    if ("query" in database) return postgresConnection(oneQueryAtATime(database));
  }
  throw new TypeError("database must be a better-sqlite3 Database, or a pg Pool or Client.");
}

function sqliteConnection(database: SqliteDatabase): Connection {
  const statements = new Map<string, ReturnType<SqliteDatabase["prepare"]>>();

  function run(sql: string, values: unknown[]): unknown[] {
    const statement = statements.get(sql) ?? database.prepare(sql);
    statements.set(sql, statement);
    return statement.all(Object.fromEntries(values.map((value, index) => [index + 1, value])));
  }

  return {
    bytesType: "BLOB",
    lockClause: "",
    createSchema: async (sql) => void database.exec(sql),
    query: async <Row>(sql: string, values: unknown[]) => run(sql, values) as Row[],
    async commit(write) {
      if (database.inTransaction) throw openTransaction();
      // In WAL mode better-sqlite3 does not flush a commit unless it is told to.
      const level = Number(database.pragma("synchronous", { simple: true }));
      database.pragma(`synchronous = ${Math.max(level, SYNCHRONOUS_FULL)}`);
      try {
        run(...write);
      } finally {
        database.pragma(`synchronous = ${level}`);
      }
    },
  };
}

function postgresConnection(database: PostgresDatabase): Connection {
  return {
    bytesType: "bytea",
    lockClause: "FOR UPDATE SKIP LOCKED",
    // IF NOT EXISTS alone fails when two processes start together.
    createSchema: async (sql) =>
      void (await database.query(`SELECT pg_advisory_xact_lock(${SCHEMA_LOCK}); ${sql}`)),
    query: async <Row>(sql: string, values: unknown[]) =>
      (await database.query(sql, values)).rows as Row[],
    async commit(write, [proof, values]) {
      await database.query(...write);
      // A Client may be inside its owner's transaction. A row that is visible to a transaction
      // that has written nothing is committed.
      const committed = `SELECT 1 WHERE txid_current_if_assigned() IS NULL AND EXISTS (${proof})`;
      if ((await database.query(committed, values)).rows.length === 0) throw openTransaction();
    },
  };
}

// pg deprecates giving a Client a query while another runs. A Pool, which counts its clients, queues.
function oneQueryAtATime(database: PostgresDatabase): PostgresDatabase {
  if ("totalCount" in database) return database;
  let previous: Promise<unknown> = Promise.resolve();
  return {
    query(sql, values) {
      const result = previous.then(() => database.query(sql, values));
      previous = result.catch(() => undefined);
      return result;
    },
  };
}

function openTransaction(): Error {
  return new Error(
    "The inbox's connection is inside an open transaction, whose rollback would lose the event. Give the inbox a connection of its own, or a pg Pool.",
  );
}
