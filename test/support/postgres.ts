import { randomBytes } from "node:crypto";
import pg from "pg";
import { inject, onTestFinished } from "vitest";
import { query, startCluster } from "./postgres-cluster.js";

const sharedUrl = inject("postgresUrl");

/** For `describe.skipIf(!hasPostgres)`. */
export const hasPostgres = sharedUrl !== undefined;

/** An empty database in the run's shared cluster. `options` end its CREATE DATABASE. */
async function createDatabase(options = "") {
  if (!sharedUrl) throw new Error("This test needs PostgreSQL: skip it unless hasPostgres.");
  const name = `test_${randomBytes(8).toString("hex")}`;
  await query(sharedUrl, `CREATE DATABASE ${name} ${options}`);
  return {
    name,
    url: new URL(name, sharedUrl).href,
    drop: async () => void (await query(sharedUrl, `DROP DATABASE ${name} WITH (FORCE)`)),
  };
}

/** The URL of an empty database that is dropped when the running test ends. */
export async function freshDatabase(options?: string) {
  const { url, drop } = await createDatabase(options);
  onTestFinished(drop);
  return url;
}

/** A cluster that the running test has to itself, and may crash. */
export async function ownCluster(settings?: Parameters<typeof startCluster>[0]) {
  const cluster = await startCluster(settings);
  onTestFinished(cluster.remove);
  return cluster;
}

/** A new role that may log in and nothing more, with the database's URL for it. */
export async function createUser(databaseUrl: string) {
  const url = new URL(databaseUrl);
  url.username = `user_${randomBytes(8).toString("hex")}`;
  url.password = randomBytes(8).toString("hex");
  await query(databaseUrl, `CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}'`);
  return { name: url.username, url: url.href };
}

/** A connection that stays open until the running test ends. */
export async function openSession(url: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** Every row of every table in the schema, with bytes shown as the text that they hold. */
export async function rowsAsText(url: string) {
  const readable = `${url}?options=${encodeURIComponent("-c bytea_output=escape")}`;
  const tables = await query(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'waybill'");
  const selects = tables.map(({ tablename }) => `SELECT t::text FROM waybill.${tablename} t`);
  return Buffer.from(JSON.stringify(await query(readable, selects.join(" UNION ALL "))));
}
