import type pg from "pg";
import { SetupError } from "../../base/setup-error.js";
import { VERSION } from "../../base/version.js";
import { MIGRATIONS, OLDEST_USABLE_RELEASE } from "../migrations.js";
import { ADDITIONS, postgresDialect } from "./schema.js";

/** "waybill" in ASCII, as the key of an advisory lock. */
const SCHEMA_LOCK = 0x77617962696c6cn;
const OLDEST_SERVER = 14;

interface Server {
  major: number;
  encoding: string;
  isStandby: boolean;
  hasLz4: boolean;
  hasSchema: boolean;
  hasMigrations: boolean;
}

const INSPECT = `
  SELECT current_setting('server_version_num')::int / 10000 AS major,
    current_setting('server_encoding') AS encoding, pg_is_in_recovery() AS "isStandby",
    EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals))
      AS "hasLz4",
    EXISTS (SELECT FROM pg_namespace WHERE nspname = 'waybill') AS "hasSchema",
    EXISTS (SELECT FROM pg_tables WHERE schemaname = 'waybill' AND tablename = 'migrations')
      AS "hasMigrations"`;

const CREATE_MIGRATIONS = `
  CREATE TABLE waybill.migrations (
    version integer PRIMARY KEY,
    oldest_release text NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now()
  )`;

function checkServer({ major, encoding, isStandby }: Server): void {
  if (major < OLDEST_SERVER) {
    throw new SetupError(
      `Waybill needs PostgreSQL ${OLDEST_SERVER} or later, and this is ${major}.`,
    );
  }
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    throw new SetupError(
      `The database's encoding is ${encoding}, which cannot hold all text. Use a database made with ENCODING 'UTF8'.`,
    );
  }
  if (isStandby)
    throw new SetupError("The database is a read-only standby. Use the primary's URL.");
}

/** The version of the schema, if this release may use it. */
async function readVersion(client: pg.Client): Promise<number> {
  const { rows } = await client.query<{ version: number; oldest: string }>(
    "SELECT version, oldest_release AS oldest FROM waybill.migrations ORDER BY version DESC LIMIT 1",
  );
  const [latest] = rows;
  if (latest && VERSION.localeCompare(latest.oldest, "en", { numeric: true }) < 0) {
    throw new SetupError(
      `This database needs Waybill ${latest.oldest} or later, and this is ${VERSION}. Upgrade this node.`,
    );
  }
  return latest?.version ?? 0;
}

/**
 * Begins a transaction in which the schema is current, and which no other node's upgrade overlaps.
 * The caller commits it. A schema that is current already is only read, so no running node waits.
 */
export async function beginUpgrade(client: pg.Client): Promise<void> {
  await client.query(`
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
    SELECT pg_advisory_xact_lock(${SCHEMA_LOCK})`);
  const server = (await client.query<Server>(INSPECT)).rows[0] as Server;
  checkServer(server);
  // IF NOT EXISTS would ask for the right to create a schema even where an administrator has made it.
  if (!server.hasSchema) await client.query("CREATE SCHEMA waybill");
  if (!server.hasMigrations) await client.query(CREATE_MIGRATIONS);

  const version = await readVersion(client);
  for (const [index, migration] of MIGRATIONS.entries()) {
    if (index < version) continue;
    await client.query(migration(postgresDialect(server.hasLz4)) + (ADDITIONS[index]?.() ?? ""));
    await client.query("INSERT INTO waybill.migrations (version, oldest_release) VALUES ($1, $2)", [
      index + 1,
      OLDEST_USABLE_RELEASE,
    ]);
  }
}

export interface Inspection {
  major: number;
  schemaVersion: number;
  mayWrite: boolean;
  flushes: boolean;
  /** How far the server's clock is ahead of this machine's. */
  clockAheadMs: number;
}

const INSPECT_USE = `
  SELECT current_setting('fsync') = 'on' AS flushes,
    CAST(extract(epoch FROM clock_timestamp()) * 1000 AS float8) AS now,
    current_setting('transaction_read_only') = 'off' AND coalesce(
      (SELECT has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = 'waybill'),
      has_database_privilege(current_database(), 'CREATE')) AS "mayWrite"`;

/** Makes the checks of an upgrade, and changes nothing. */
export async function inspect(client: pg.Client): Promise<Inspection> {
  const server = (await client.query<Server>(INSPECT)).rows[0] as Server;
  checkServer(server);
  const schemaVersion = server.hasMigrations ? await readVersion(client) : 0;
  const { now, mayWrite, flushes } = (await client.query(INSPECT_USE)).rows[0];
  return { major: server.major, schemaVersion, mayWrite, flushes, clockAheadMs: now - Date.now() };
}
