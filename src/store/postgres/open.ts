import pg from "pg";
import { SECOND } from "../../base/clock.js";
import { SetupError } from "../../base/setup-error.js";
import { PostgresDatabase } from "./database.js";
import { reasonOf } from "./errors.js";
import { beginUpgrade, type Inspection, inspect } from "./upgrade.js";

/** How a node's connections are known in `pg_stat_activity`. */
export const APPLICATION_NAME = "waybill";

const URL_FORM = "postgres://USER:PASSWORD@HOST:PORT/DATABASE";
const CHECK_CREDENTIALS = "Check the user and password in the database URL.";
const REMEDIES: Record<string, string> = {
  "28000": CHECK_CREDENTIALS,
  "28P01": CHECK_CREDENTIALS,
  "3D000": "Create that database, or correct its name in the database URL.",
  "42501":
    "Grant this user CREATE on the database, or have an administrator run CREATE SCHEMA waybill AUTHORIZATION with this user's name.",
};

/** No message repeats the URL, since it may hold a password. */
export function connectionConfig(url: string, name = APPLICATION_NAME): pg.ClientConfig {
  const given = url.trim();
  const config = {
    // The last value counts, and the URL's own would override an option.
    connectionString: `${given}${given.includes("?") ? "&" : "?"}application_name=${name}`,
    connectionTimeoutMillis: 10 * SECOND,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10 * SECOND,
  };
  if (/^postgres(ql)?:\/\/[^#]*$/.test(given) && URL.canParse(given.replace("@/", "@host/"))) {
    return config;
  }
  throw new SetupError(
    `The database URL must look like ${URL_FORM}, with any of / ? # % in the password percent-encoded.`,
  );
}

function explain(error: unknown, client: pg.Client | undefined): SetupError {
  if (error instanceof SetupError) return error;
  const where = client ? ` at ${client.host}:${client.port}` : "";
  const remedy =
    REMEDIES[(error as pg.DatabaseError).code ?? ""] ??
    "Check the database URL and its password, and that the server is running.";
  return new SetupError(`Cannot use PostgreSQL${where}: ${reasonOf(error)}. ${remedy}`);
}

async function withClient<Result>(
  config: pg.ClientConfig,
  action: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client(config).on("error", () => {});
    await client.connect();
    return await action(client);
  } catch (error) {
    throw explain(error, client);
  } finally {
    await client?.end();
  }
}

/** Runs `action` in the transaction that brings the schema up to date. All commits, or nothing. */
export function withCurrentSchema<Result>(
  config: pg.ClientConfig,
  action: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  return withClient(config, async (client) => {
    await beginUpgrade(client);
    const result = await action(client);
    await client.query("COMMIT");
    return result;
  });
}

export function inspectPostgres(config: pg.ClientConfig): Promise<Inspection> {
  return withClient(config, inspect);
}

export async function openPostgres(url: string): Promise<PostgresDatabase> {
  const config = connectionConfig(url);
  await withCurrentSchema(config, async () => {});
  return new PostgresDatabase(config);
}

/** Opens an installation that exists, for a command that may run beside its nodes. */
export async function visitPostgres(url: string): Promise<PostgresDatabase> {
  const config = connectionConfig(url);
  await withCurrentSchema(config, async (client) => {
    const { rowCount } = await client.query("SELECT FROM waybill.installation");
    if (rowCount === 0)
      throw new SetupError("That database holds no Waybill data. Pass the nodes' URL.");
  });
  return new PostgresDatabase(config);
}
