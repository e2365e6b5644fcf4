import type { FastifyInstance } from "fastify";
import { addConsolePages } from "./api/console/pages.js";
import { addHealthRoutes } from "./api/health.js";
import { createHttpServer, listen, stopListening } from "./api/http-server.js";
import { addMetricsRoute } from "./api/metrics.js";
import { addApiRoutes } from "./api/route-table.js";
import type { Services } from "./api/services.js";
import type { Config } from "./config.js";
import { Reports } from "./documents/reports/reports.js";
import type { Sender } from "./egress/sender.js";
import type { Database } from "./store/database.js";
import { rememberPublicUrl } from "./store/installation.js";
import { type Chores, wireChores } from "./wiring/chores.js";
import { openDatabase, type Surroundings, wireCore } from "./wiring/core.js";
import { type Engine, openEgress, wireEngine } from "./wiring/engine.js";
import { wireServices } from "./wiring/services.js";

export type { Surroundings };

export interface Server {
  /** Where it listens. */
  readonly url: string;
  /** Made by the first start that has no operator key, and never known again. */
  readonly firstKey: string | undefined;
  readonly services: Services;
  /** Stops intake, lets attempts in flight finish, and leaves the rest pending. */
  stop(): Promise<void>;
}

export async function startServer(
  config: Config,
  surroundings: Surroundings = {},
): Promise<Server> {
  const database = await openDatabase(config);
  const egress = await openEgress(config, surroundings);
  try {
    return await startOn(database, egress, config, surroundings);
  } catch (error) {
    await Promise.all([egress.close(), database.close()]);
    throw error;
  }
}

async function startOn(
  database: Database,
  egress: Sender,
  config: Config,
  given: Surroundings,
): Promise<Server> {
  const core = await wireCore(database, config, given, () => url);
  const engine = await wireEngine(core, egress, config, given);
  const parts = { ...core, ...engine, reports: new Reports({ ...core, ...engine }) };
  const chores = wireChores(parts, config);
  const services = wireServices(parts, chores, config);

  const accepts = config.role !== "worker";
  const app = createHttpServer(core.log, core.meters, config.trustProxy);
  addHealthRoutes(app, database, engine.intake);
  addMetricsRoute(app, services);
  if (accepts) {
    addApiRoutes(app, services);
    addConsolePages(app, config, services.branding, given.consoleFolder);
  }
  let url: string;
  let firstKey: string | undefined;
  try {
    url = await listen(app, config.host, config.port);
    if (accepts) await rememberPublicUrl(database, core.publicUrl());
    if (accepts) firstKey = await services.keys.createFirst();
  } catch (error) {
    await Promise.all([app.close(), core.masterKeys.stop()]);
    throw error;
  }

  if (engine.delivers) await engine.cluster?.join(parts, engine.survey);
  for (const chore of chores.all) chore.wake();
  core.mailer.wake();
  core.masterKeys.wake();
  engine.watcher.start();
  return { url, firstKey, services, stop: () => stop(app, services, engine, chores) };
}

/** First whatever starts work, then each stage after the one that feeds it. */
async function stop(
  app: FastifyInstance,
  { mailer, reports, credits, tallies, masterKeys, database, log }: Services,
  { waitingPolls, dispatcher, cluster, watcher, intake, egress }: Engine,
  chores: Chores,
): Promise<void> {
  waitingPolls.stop();
  await Promise.all([
    dispatcher.drain(),
    cluster?.drain(),
    stopListening(app),
    mailer.stop(),
    watcher.stop(),
    ...chores.all.map((chore) => chore.stop()),
  ]);
  await reports.idle();
  await credits.idle();
  await intake.idle();
  await dispatcher.close();
  await tallies.save().catch((err: unknown) => log.error({ err }, "statistics not saved"));
  await cluster?.leave();
  await masterKeys.stop();
  await egress.close();
  await database.close();
}
