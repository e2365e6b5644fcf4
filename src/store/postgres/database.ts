import type pg from "pg";
import { MINUTE, SECOND } from "../../base/clock.js";
import type { Database, Lookup, Query, Step, StepResult, Value } from "../database.js";
import { Connections } from "./connections.js";
import type { Outcome } from "./exchange.js";
import {
  bulkStatement,
  isSilent,
  lookupStatement,
  queryStatement,
  type Statement,
  stepStatement,
} from "./statements.js";

const PATIENCE_MS = 5 * SECOND;

const hasWork = (step: Step): boolean => !("bulk" in step) || step.rows.length > 0;

function resultOf(step: Step, { count, rows }: Outcome): StepResult {
  if (!("bulk" in step)) {
    return { count, rows: step.required && isSilent(step) ? [] : rows, missed: [] };
  }
  const summary = (rows[0] ?? { count }) as { count: number; missed?: string };
  return {
    count: summary.count,
    rows: [],
    missed: summary.missed ? summary.missed.split(",").map(Number) : [],
  };
}

async function rowsOf<Row>(connections: Connections, statement: Statement): Promise<Row[]> {
  const [outcome] = await connections.transact([statement]);
  return outcome?.rows as Row[];
}

export class PostgresDatabase implements Database {
  readonly exclusive = false;
  readonly #quick: Connections;
  readonly #slow: Connections;

  constructor(
    readonly config: pg.ClientConfig,
    { connections = 8, patienceMs = PATIENCE_MS } = {},
  ) {
    this.#quick = new Connections(config, { connections, patienceMs });
    this.#slow = new Connections(config, { connections: 3, patienceMs: MINUTE });
  }

  async read<Row>(query: Query): Promise<Row[]> {
    return rowsOf(this.#quick, queryStatement(query));
  }

  async readEach<Row, Name extends string>(
    lookup: Lookup<Name>,
    argumentSets: readonly Record<Name, Value>[],
  ): Promise<Row[]> {
    if (argumentSets.length === 0) return [];
    return rowsOf(this.#quick, lookupStatement(lookup, argumentSets));
  }

  async scan<Row>(query: Query): Promise<Row[]> {
    return rowsOf(this.#slow, queryStatement(query));
  }

  async commit(steps: readonly Step[]): Promise<StepResult[]> {
    const statements = steps
      .filter(hasWork)
      .map((step) => ("bulk" in step ? bulkStatement(step) : stepStatement(step)));
    const outcomes = statements.length > 0 ? await this.#quick.transact(statements) : [];
    let next = 0;
    return steps.map((step) =>
      resultOf(step, (hasWork(step) && outcomes[next++]) || { count: 0, rows: [] }),
    );
  }

  /** PostgreSQL vacuums its tables and recycles its log by itself. */
  async scrub(): Promise<void> {}

  async close(): Promise<void> {
    await Promise.all([this.#quick.close(), this.#slow.close()]);
  }
}
