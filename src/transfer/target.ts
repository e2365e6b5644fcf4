import type pg from "pg";
import type { Bulk, Columns, ColumnType, Value } from "../store/database.js";
import { SQL_TYPES } from "../store/postgres/arrays.js";
import { bulkStatement } from "../store/postgres/statements.js";

const MOVED_FROM = "moved_from";
const COLUMN_TYPES = new Map(
  Object.entries(SQL_TYPES).map(([type, name]) => [name, type as ColumnType]),
);

/** The PostgreSQL that an installation moves to, inside the one transaction of the move. */
export class Target {
  constructor(private readonly client: pg.Client) {}

  async columnsOf(table: string): Promise<Columns> {
    const { rows } = await this.client.query<{ name: string; type: string }>(
      `SELECT quote_ident(column_name) AS name, data_type AS type FROM information_schema.columns
       WHERE table_schema = 'waybill' AND table_name = $1 ORDER BY ordinal_position`,
      [table],
    );
    return Object.fromEntries(
      rows.map(({ name, type }) => [name, COLUMN_TYPES.get(type) as ColumnType]),
    );
  }

  async hasRows(table: string): Promise<boolean> {
    return (await this.client.query(`SELECT FROM waybill."${table}" LIMIT 1`)).rowCount === 1;
  }

  async count(table: string): Promise<number> {
    const { rows } = await this.client.query(`SELECT count(*) FROM waybill."${table}"`);
    return Number(rows[0].count);
  }

  async insert(table: string, set: Columns, rows: Value[][]): Promise<void> {
    const bulk: Bulk = { action: "insert", table: `waybill."${table}"`, set, onMiss: "conflict" };
    const { text, values } = bulkStatement({ bulk, rows });
    await this.client.query(text, values);
  }

  async continueSerial(table: string, last: number): Promise<void> {
    await this.client.query(
      `SELECT setval(pg_get_serial_sequence('waybill.' || $1::text, column_name), $2)
       FROM information_schema.columns
       WHERE table_schema = 'waybill' AND table_name = $1::text AND is_identity = 'YES'`,
      [table, last],
    );
  }

  /** The signature of the source that an earlier move brought here. */
  async movedFrom(): Promise<string | undefined> {
    const query = "SELECT value FROM waybill.installation WHERE name = $1";
    return (await this.client.query(query, [MOVED_FROM])).rows[0]?.value;
  }

  async finish(signature: string, tables: readonly string[]): Promise<void> {
    await this.client.query("INSERT INTO waybill.installation VALUES ($1, $2)", [
      MOVED_FROM,
      signature,
    ]);
    // What a killed server held would look like the work of the first node to join.
    await this.client.query(`
      UPDATE waybill.pending SET claim = 0 WHERE claim > 0;
      ANALYZE ${tables.map((table) => `waybill."${table}"`)};
      SET LOCAL synchronous_commit = on`);
  }
}
