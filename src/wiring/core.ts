import { type Clock, systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import { createLog, type Log } from "../base/log.js";
import { SetupError } from "../base/setup-error.js";
import { Catalogue } from "../catalogue/own/catalogue.js";
import type { Config } from "../config.js";
import { Directory } from "../directory/directory.js";
import { Profiles } from "../directory/profiles.js";
import { PayloadUrls } from "../documents/emit/urls.js";
import type { EgressOptions } from "../egress/egress.js";
import { Guard } from "../egress/guard.js";
import { storeProfiles } from "../endpoints/own-profiles.js";
import { Mailer } from "../mail/mailer.js";
import { Smtp } from "../mail/smtp.js";
import { Meters } from "../metrics/meters.js";
import { MasterKeys } from "../rotation/master-keys.js";
import { openSealer } from "../secrets/master-key.js";
import type { Sealer } from "../secrets/sealer.js";
import { Tallies } from "../stats/tallies.js";
import type { Database } from "../store/database.js";
import { openPostgres } from "../store/postgres/open.js";
import { openSqlite } from "../store/sqlite/open.js";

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

/** The parts that both the engine and the routes' services are built on. */
export interface Core {
  readonly clock: Clock;
  readonly ids: Ids;
  readonly log: Log;
  readonly database: Database;
  readonly profiles: Profiles;
  readonly sealer: Sealer;
  readonly masterKeys: MasterKeys;
  readonly directory: Directory;
  readonly catalogue: Catalogue;
  readonly tallies: Tallies;
  readonly meters: Meters;
  readonly guard: Guard;
  readonly urls: PayloadUrls;
  readonly mailer: Mailer;
  publicUrl(): string;
}

export async function openDatabase(config: Config): Promise<Database> {
  const { data, databaseUrl, masterKey, role = "all" } = config;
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

export async function wireCore(
  database: Database,
  config: Config,
  given: Surroundings,
  listeningUrl: () => string,
): Promise<Core> {
  const { clock = systemClock, log = createLog(config.logLevel) } = given;
  const ids = new Ids(clock);
  const profiles = new Profiles(database);
  const sealer = await openSealer(database, config);
  for (const profile of await storeProfiles({ database, ids }, config.profiles ?? [])) {
    log.info({ profile }, "a new or changed profile is stored");
  }
  const basics = { clock, ids, log, database, profiles, sealer };
  const masterKeys = new MasterKeys(basics, config);
  await masterKeys.announce();
  const guard = new Guard(config.trustDestination);
  return {
    ...basics,
    masterKeys,
    directory: new Directory(database, profiles, sealer),
    catalogue: new Catalogue(database, ids),
    tallies: new Tallies(database, clock),
    meters: new Meters(),
    guard,
    urls: new PayloadUrls(config, guard, listeningUrl),
    mailer: new Mailer({ ...basics, smtp: config.mail && new Smtp(config.mail) }),
    publicUrl: () => config.publicUrl ?? listeningUrl(),
  };
}
