import { DAY, systemClock } from "../base/clock.js";
import { Cluster } from "../cluster/cluster.js";
import { shareReservedTypes } from "../cluster/outbox-upkeep.js";
import type { Config } from "../config.js";
import { Attempts } from "../delivery/attempt.js";
import { Dispatcher } from "../delivery/dispatcher.js";
import { soleOwner } from "../delivery/gates/owners.js";
import { soleMembership } from "../delivery/membership.js";
import { Results } from "../delivery/results.js";
import { catchUp } from "../egress/catch-up.js";
import { Guard } from "../egress/guard.js";
import type { Sender } from "../egress/sender.js";
import { EgressThread } from "../egress/thread/egress-thread.js";
import type { Courier } from "../events/courier.js";
import { Intake } from "../events/intake.js";
import { OperationalEvents } from "../events/operational.js";
import { DEFAULT_DISABLE_AFTER_DAYS } from "../health/verdict.js";
import { Watch } from "../health/watch.js";
import { WaitingPolls } from "../pull/waiting-polls.js";
import { PostgresDatabase } from "../store/postgres/database.js";
import type { Core, Surroundings } from "./core.js";

/** The parts that take an event from the intake to its recorded result. */
export interface Engine {
  /** False on a node that only accepts. */
  readonly delivers: boolean;
  readonly cluster: Cluster | undefined;
  readonly intake: Intake;
  readonly courier: Courier;
  readonly dispatcher: Dispatcher;
  readonly waitingPolls: WaitingPolls;
  readonly attempts: Attempts;
  readonly egress: Sender;
  readonly results: Results;
  readonly watcher: Watch;
  readonly operationalEvents: OperationalEvents;
  /** Has whichever node delivers look for waiting work now. */
  survey(): Promise<void>;
}

/** A clock or a network that is passed in cannot follow the sending into another thread. */
export async function openEgress(
  { trustDestination, proxy }: Config,
  { clock, network }: Surroundings,
): Promise<Sender> {
  if (!clock && !network) return new EgressThread(trustDestination, proxy);
  const { Egress } = await import("../egress/egress.js");
  const guard = new Guard(trustDestination);
  return new Egress({ ...network, guard, clock: clock ?? systemClock, proxy });
}

export async function wireEngine(
  core: Core,
  egress: Sender,
  config: Config,
  given: Surroundings,
): Promise<Engine> {
  const { database, clock, log } = core;
  const delivers = config.role !== "api";
  const cluster =
    database instanceof PostgresDatabase ? new Cluster(database, log, given.beatMs) : undefined;
  if (cluster) await shareReservedTypes(database);
  const membership = cluster?.membership ?? (await soleMembership(database));
  const owners = cluster?.owners(clock) ?? soleOwner(membership, clock);

  const attempts = new Attempts({ ...core, egress, random: given.random ?? Math.random });
  // A result can raise an operational event, which the dispatcher that made the result then sends.
  const operationalEvents: OperationalEvents = new OperationalEvents({
    ...core,
    dispatch: (parcels) => courier.dispatch(parcels),
  });
  const survey = async (): Promise<void> => (delivers ? dispatcher.survey() : owners.hint());
  const disableAfterMs = (config.disableAfterDays ?? DEFAULT_DISABLE_AFTER_DAYS) * DAY;
  const watcher = new Watch({ ...core, operationalEvents, disableAfterMs, survey });
  const results: Results = new Results({ ...core, operationalEvents, watcher });
  const dispatcher = new Dispatcher({ ...core, membership, owners, attempts, results });
  const waitingPolls = new WaitingPolls(core);
  const courier = waitingPolls.inFrontOf(cluster && !delivers ? cluster.messenger : dispatcher);

  return {
    delivers,
    cluster,
    intake: new Intake({ ...core, courier, giveWay: () => catchUp(egress) }),
    courier,
    dispatcher,
    waitingPolls,
    attempts,
    egress,
    results,
    watcher,
    operationalEvents,
    survey,
  };
}
