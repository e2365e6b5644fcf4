import { loadBranding } from "./api/console/branding.js";
import { addConsolePages } from "./api/console/pages.js";
import { addHealthRoutes } from "./api/health.js";
import { createHttpServer, listen, stopListening } from "./api/http-server.js";
import { addMetricsRoute } from "./api/metrics.js";
import { addApiRoutes } from "./api/route-table.js";
import type { Services } from "./api/services.js";
import { auditRetentionChore } from "./audit/retention.js";
import { Chore, type ChoreDefinition } from "./base/chore.js";
import { type Clock, DAY, systemClock } from "./base/clock.js";
import { Ids } from "./base/ids.js";
import { createLog, type Log } from "./base/log.js";
import { SetupError } from "./base/setup-error.js";
import { Catalogue } from "./catalogue/own/catalogue.js";
import { Cluster } from "./cluster/cluster.js";
import { rejectedEventsChore, shareReservedTypes } from "./cluster/outbox-upkeep.js";
import type { Config } from "./config.js";
import { Credits } from "./credits/credits.js";
import { Attempts } from "./delivery/attempt.js";
import { SURVEY_EVERY_MS } from "./delivery/backlog.js";
import { Dispatcher } from "./delivery/dispatcher.js";
import { soleOwner } from "./delivery/gates/owners.js";
import { realignmentChore } from "./delivery/gates/realignment.js";
import { soleMembership } from "./delivery/membership.js";
import { Results } from "./delivery/results.js";
import { Directory } from "./directory/directory.js";
import { Profiles } from "./directory/profiles.js";
import { missedData } from "./documents/emit/missed.js";
import { PayloadUrls } from "./documents/emit/urls.js";
import { Purge } from "./documents/removal/purge.js";
import { documentUpkeepChore } from "./documents/removal/upkeep.js";
import { Reports } from "./documents/reports/reports.js";
import { Egress, type EgressOptions } from "./egress/egress.js";
import { Guard } from "./egress/guard.js";
import { Endpoints } from "./endpoints/endpoints.js";
import { storeProfiles } from "./endpoints/own-profiles.js";
import { Intake } from "./events/intake.js";
import { OperationalEvents } from "./events/operational.js";
import { DEFAULT_DISABLE_AFTER_DAYS } from "./health/verdict.js";
import { Watch } from "./health/watch.js";
import { cancellationChore } from "./history/cancellation.js";
import { Redeliveries } from "./history/redelivery.js";
import { retentionChore } from "./history/retention.js";
import { tenantErasureChore } from "./history/tenant-erasure.js";
import { RequestLimits } from "./limits/request-limits.js";
import { Mailer } from "./mail/mailer.js";
import { Smtp } from "./mail/smtp.js";
import { Meters } from "./metrics/meters.js";
import { pullExpiryChore } from "./pull/expiry.js";
import { Pulls } from "./pull/pulls.js";
import { WaitingPolls } from "./pull/waiting-polls.js";
import { MasterKeys } from "./rotation/master-keys.js";
import { openSealer } from "./secrets/master-key.js";
import { Tallies } from "./stats/tallies.js";
import { rollupRetentionChore } from "./stats/upkeep.js";
import type { Database } from "./store/database.js";
import { rememberPublicUrl } from "./store/installation.js";
import { PostgresDatabase } from "./store/postgres/database.js";
import { openPostgres } from "./store/postgres/open.js";
import { openSqlite } from "./store/sqlite/open.js";
import { Keys } from "./tenants/keys.js";
import { Sessions } from "./tenants/sessions.js";
import { Tenants } from "./tenants/tenants.js";

/** What a test may put in place of the real thing. */
export interface Surroundings {
  clock?: Clock;
  random?: () => number;
  log?: Log;
  consoleFolder?: string;
  /** How often a node on PostgreSQL renews its lease. */
  beatMs?: number;
  network?: Pick<EgressOptions, "resolver" | "dialler" | "ca">;
}

export interface Server {
  /** Where it listens. */
  readonly url: string;
  /** Made by the first start that has no operator key, and never known again. */
  readonly firstKey: string | undefined;
  readonly services: Services;
  /** Stops intake, lets attempts in flight finish, and leaves the rest pending. */
  stop(): Promise<void>;
}

async function openDatabase({
  data,
  databaseUrl,
  masterKey,
  role = "all",
}: Config): Promise<Database> {
  if (databaseUrl === undefined) {
    if (role === "all") return openSqlite(data);
    throw new SetupError(
      `--role ${role} needs --database-url: on SQLite, one node does everything.`,
    );
  }
  if (masterKey) return openPostgres(databaseUrl);
  throw new SetupError(
    "With --database-url, every node needs the same WAYBILL_MASTER_KEY. A new installation can make one with: openssl rand -base64 32",
  );
}

export async function startServer(
  config: Config,
  surroundings: Surroundings = {},
): Promise<Server> {
  const database = await openDatabase(config);
  try {
    return await startOn(database, config, surroundings);
  } catch (error) {
    await database.close();
    throw error;
  }
}

async function startOn(database: Database, config: Config, given: Surroundings): Promise<Server> {
  const { clock = systemClock, random = Math.random, log = createLog(config.logLevel) } = given;
  const chores: Chore[] = [];
  const addChore = (definition: ChoreDefinition): Chore => {
    const chore = new Chore(definition, clock, log);
    chores.push(chore);
    return chore;
  };

  const ids = new Ids(clock);
  const profiles = new Profiles(database);
  const sealer = await openSealer(database, config);
  for (const profile of await storeProfiles({ database, ids }, config.profiles ?? [])) {
    log.info({ profile }, "a new or changed profile is stored");
  }
  const masterKeys = new MasterKeys({ database, sealer, ids, log }, config);
  await masterKeys.announce();
  const directory = new Directory(database, profiles, sealer);
  const tallies = new Tallies(database, clock);
  const catalogue = new Catalogue(database, ids);
  const meters = new Meters();
  const core = { clock, ids, log, database, profiles, catalogue, directory, tallies, meters };

  const guard = new Guard(config.trustDestination);
  const egress = new Egress({ ...given.network, guard, clock, proxy: config.proxy });
  const urls = new PayloadUrls(config, guard, () => url);
  const attempts = new Attempts({ egress, clock, log, meters, random, urls });
  const cluster =
    database instanceof PostgresDatabase ? new Cluster(database, log, given.beatMs) : undefined;
  const membership = cluster?.membership ?? (await soleMembership(database));
  const owners = cluster?.owners(clock) ?? soleOwner(membership, clock);
  const operationalEvents: OperationalEvents = new OperationalEvents({
    ...core,
    dispatch: (parcels) => courier.dispatch(parcels),
  });
  const mailer = new Mailer({ ...core, smtp: config.mail && new Smtp(config.mail) });
  const survey = async (): Promise<void> => (delivers ? dispatcher.survey() : owners.hint());
  const disableAfterMs = (config.disableAfterDays ?? DEFAULT_DISABLE_AFTER_DAYS) * DAY;
  const watcher = new Watch({ ...core, operationalEvents, mailer, disableAfterMs, survey });
  const results: Results = new Results({ ...core, operationalEvents, watcher });
  const dispatcher = new Dispatcher({ ...core, membership, owners, attempts, results });
  const [delivers, accepts] = [config.role !== "api", config.role !== "worker"];
  const waitingPolls = new WaitingPolls(core);
  const courier = waitingPolls.inFrontOf(cluster && !delivers ? cluster.messenger : dispatcher);

  if (delivers)
    addChore({
      name: "survey",
      everyMs: SURVEY_EVERY_MS,
      restsWhenSlow: true,
      run: () => dispatcher.tend(),
    });
  if (cluster) await shareReservedTypes(database);
  const rejectedErasure =
    cluster && addChore(rejectedEventsChore(database, clock, config.retentionDays));
  addChore(waitingPolls.chore());
  addChore(pullExpiryChore({ ...core, attempts, results }));
  const realignment = addChore(realignmentChore({ ...core, survey }));
  addChore(cancellationChore(database));
  addChore(retentionChore(database, clock, config.retentionDays));
  addChore(tallies.chore);
  addChore(rollupRetentionChore(database, clock, config.retentionDays));
  addChore(auditRetentionChore(database, clock, config.auditRetentionDays));
  const tenantErasure = addChore(
    tenantErasureChore(database, clock, (ref, signal) => new Purge(database, signal).tenant(ref)),
  );

  const keys = new Keys(database, ids, config.operatorKey);
  const intake = new Intake({ ...core, courier });
  const reports = new Reports({ ...core, intake, urls });
  addChore(documentUpkeepChore({ ...core, reports }, config.resultsRetentionDays));
  const credits = new Credits({ ...core, intake, mailer });
  const services: Services = {
    ...core,
    credits,
    mailer,
    keys,
    masterKeys,
    limits: new RequestLimits(clock, config),
    sessions: new Sessions(database, clock, config.operatorKey),
    branding: loadBranding(config),
    publicUrl: () => config.publicUrl ?? url,
    intake,
    reports,
    tenants: new Tenants({
      ...core,
      keys,
      finishErasures() {
        tenantErasure.wake();
        rejectedErasure?.wake();
      },
    }),
    endpoints: new Endpoints({ ...core, guard, sealer, realign: () => realignment.wake() }),
    pulls: new Pulls({ ...core, attempts, results, waitingPolls }),
    redeliveries: new Redeliveries({
      ...core,
      courier,
      filteredData: (tenantId, endpoint, event) =>
        missedData({ database, urls, tenantId, endpoint }, event),
    }),
  };

  const app = createHttpServer(log, meters, config.trustProxy);
  addHealthRoutes(app, database, intake);
  addMetricsRoute(app, services);
  if (accepts) {
    addApiRoutes(app, services);
    addConsolePages(app, config, services.branding, given.consoleFolder);
  }
  const url: string = await listen(app, config.host, config.port);
  if (accepts) await rememberPublicUrl(database, services.publicUrl());
  const firstKey = accepts ? await keys.createFirst() : undefined;
  if (delivers)
    await cluster?.join({ ...core, intake, operationalEvents }, () => dispatcher.survey());
  for (const chore of chores) chore.wake();
  mailer.wake();
  masterKeys.wake();
  watcher.start();

  async function stop(): Promise<void> {
    waitingPolls.stop();
    await Promise.all([
      dispatcher.drain(),
      cluster?.drain(),
      stopListening(app),
      mailer.stop(),
      watcher.stop(),
      ...chores.map((it) => it.stop()),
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
  return { url, firstKey, services, stop };
}
