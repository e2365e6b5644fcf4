import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort, startDaemon, unprivilegedFolder } from "./daemon.js";
import { query } from "./postgres-cluster.js";
import { findOrInstall } from "./programs.js";

export const pgbouncer = findOrInstall({
  command: "pgbouncer",
  debian: "pgbouncer",
  conda: "pgbouncer",
});

/** Gives the database's URL through a PgBouncer in transaction mode, until the running test ends. */
export async function startPgBouncer(databaseUrl: string, poolSize: number) {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const options = unprivilegedFolder();
  const settings = [
    "[databases]",
    `* = host=127.0.0.1 port=${url.port} user=${url.username}`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    `default_pool_size = ${poolSize}`,
    "server_round_robin = 1",
  ];
  writeFileSync(join(options.cwd, "pgbouncer.ini"), `${settings.join("\n")}\n`);
  url.port = String(port);
  const end = await startDaemon([pgbouncer as string, "pgbouncer.ini"], options, () =>
    query(url.href, "SELECT 1"),
  );
  onTestFinished(async () => {
    await end("SIGKILL");
    rmSync(options.cwd, { recursive: true });
  });
  return url.href;
}
