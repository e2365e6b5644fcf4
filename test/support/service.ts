import { randomBytes } from "node:crypto";
import { inject, onTestFinished } from "vitest";
import { createLog } from "../../src/base/log.js";
import type { Config } from "../../src/config.js";
import { parseTrustedDestination } from "../../src/egress/trust.js";
import { type Surroundings, startServer } from "../../src/server.js";
import { Api } from "./api.js";
import { bytesIn, temporaryFolder } from "./folders.js";
import { ManualClock } from "./manual-clock.js";
import { freshDatabase, rowsAsText } from "./postgres.js";

/** Whether this is the API suite's second run, in which every service is on PostgreSQL. */
export const onPostgres = inject("servicesOnPostgres") === true;

export type ServiceOptions = Partial<Config> & Surroundings & { trust?: string[] };

/**
 * A real server in this process, on a new database, that stops when the running test ends. Start it
 * before its receivers: they then close first, and no attempt is left for the stop to wait for.
 */
export async function startService({
  trust = ["127.0.0.1"],
  clock,
  random,
  network,
  consoleFolder,
  beatMs,
  ...settings
}: ServiceOptions = {}) {
  const config = {
    host: "127.0.0.1",
    port: 0,
    data: temporaryFolder(),
    trustDestination: trust.map(parseTrustedDestination),
    retentionDays: 30,
    logLevel: "debug",
    operatorKey: randomBytes(24).toString("hex"),
    ...(onPostgres &&
      !settings.databaseUrl && { databaseUrl: await freshDatabase(), masterKey: randomBytes(32) }),
    ...settings,
  } satisfies Config;
  const logLines: string[] = [];
  const log = createLog(config.logLevel, { write: (line) => void logLines.push(line) });
  const start = () => startServer(config, { clock, random, network, consoleFolder, beatMs, log });

  let running: Awaited<ReturnType<typeof start>> | undefined = await start();
  const service = {
    config,
    logLines,
    server: running,
    api: new Api(running.url, config.operatorKey ?? ""),
    /** All that it has stored: SQLite's files, or PostgreSQL's rows. */
    storedBytes: async () =>
      config.databaseUrl ? rowsAsText(config.databaseUrl) : bytesIn(config.data),
    async stop() {
      const stopping = running?.stop();
      running = undefined;
      await stopping;
    },
    /** On the same data, and with the same `api`. */
    async restart(changes: Partial<Config> = {}) {
      await service.stop();
      Object.assign(config, changes);
      running = service.server = await start();
      service.api.url = running.url;
    },
  };
  onTestFinished(service.stop);
  return service;
}

export async function startServiceOnManualClock(options: ServiceOptions = {}) {
  const clock = new ManualClock();
  return Object.assign(await startService({ ...options, clock }), { clock });
}
