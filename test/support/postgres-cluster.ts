import { execFile, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort, startDaemon, unprivilegedFolder } from "./daemon.js";
import { findOrInstall } from "./programs.js";

/** The folder of PostgreSQL's server programs, unless they are missing and cannot be installed. */
export function findPostgres() {
  const initdb = findOrInstall({
    command: "initdb",
    debian: "postgresql",
    conda: "postgresql",
    folders() {
      const { stdout } = spawnSync("pg_config", ["--bindir"], { encoding: "utf8" });
      return stdout ? [stdout.trim()] : [];
    },
  });
  return initdb && dirname(initdb);
}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** An empty cluster on a free loopback port. Only the user `postgres` needs no password. */
export async function startCluster(settings: Record<string, string | number> = {}) {
  const programs = findPostgres();
  if (!programs) throw new Error("PostgreSQL's server programs are missing.");
  const options = unprivilegedFolder();
  const layout = ["-D", "data", "-U", "postgres", "-E", "UTF8", "--locale=C", "--no-sync"];
  await promisify(execFile)(join(programs, "initdb"), layout, options);
  const rules = ["postgres 127.0.0.1/32 trust", "all 127.0.0.1/32 scram-sha-256"];
  writeFileSync(
    join(options.cwd, "data/pg_hba.conf"),
    rules.map((rule) => `host all ${rule}\n`).join(""),
  );

  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const flags = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    ...settings,
  }).map(([name, value]) => `--${name}=${value}`);
  const launch = () =>
    startDaemon([join(programs, "postgres"), "-D", "data", ...flags], options, () =>
      query(url, "SELECT 1"),
    );

  let end = await launch();
  return {
    url,
    port,
    /** Ends every process at once. What was not yet written to the log is lost. */
    crash: () => end("SIGQUIT"),
    /** Starts it after a crash, on the same port, and waits until it has recovered. */
    async restart() {
      end = await launch();
    },
    async remove() {
      await end("SIGQUIT");
      rmSync(options.cwd, { recursive: true, force: true });
    },
  };
}
