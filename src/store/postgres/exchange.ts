import pg from "pg";
import type { KeptStatements } from "./kept-statements.js";
import type { Statement } from "./statements.js";

export interface Outcome {
  count: number;
  rows: Record<string, unknown>[];
}

type Parser = (text: string) => unknown;

const { builtins } = pg.types;

/** The driver's own uses a RegExp, which keeps each long text alive until the next. */
const parseBytes: Parser = (hex) => Buffer.from(hex.slice("\\x".length), "hex");

function parserFor(type: number): Parser {
  if (type === builtins.BYTEA) return parseBytes;
  return type === builtins.INT8 || type === builtins.NUMERIC
    ? Number
    : pg.types.getTypeParser(type);
}

/**
 * A whole transaction in one round trip. PostgreSQL runs all that comes before a Sync message as
 * one transaction, and skips the rest after an error. The driver's own pipelining puts a Sync after
 * each statement, so this is a custom query, whose `handle` methods the driver calls.
 */
export class Exchange implements pg.Submittable {
  readonly #outcomes: Outcome[] = [];
  #columns: { name: string; parse: Parser }[] = [];
  #rows: Outcome["rows"] = [];

  constructor(
    private readonly statements: readonly Statement[],
    private readonly kept: KeptStatements,
    private readonly resolve: (outcomes: Outcome[]) => void,
    readonly handleError: (error: Error) => void,
  ) {}

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    for (const statement of this.statements) {
      const { text, values, types = [] } = statement;
      const { name, isPrepared } = this.kept.preparationOf(statement);
      if (!isPrepared) {
        // A transaction that failed may have got as far as preparing it.
        if (name) connection.close({ type: "S", name }, true);
        // The driver's declarations call the types strings, though it writes them as numbers.
        connection.parse({ name, text, types: types as unknown as string[] }, true);
      }
      connection.bind({ statement: name, values }, true);
      connection.describe({ type: "P" }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#columns = fields.map(({ name, dataTypeID }) => ({ name, parse: parserFor(dataTypeID) }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    this.#columns.forEach(({ name, parse }, index) => {
      const text = fields[index];
      row[name] = typeof text === "string" ? parse(text) : null;
    });
    this.#rows.push(row);
  }

  /** The text is such as `INSERT 0 5` or `SET`. */
  handleCommandComplete({ text }: { text: string }): void {
    const count = Number(text.slice(text.lastIndexOf(" ") + 1)) || 0;
    this.#outcomes.push({ count, rows: this.#rows });
    this.#rows = [];
  }

  handleReadyForQuery(): void {
    this.resolve(this.#outcomes);
  }
}
