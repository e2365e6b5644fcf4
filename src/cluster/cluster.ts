import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "../base/batcher.js";
import { Chore, type ChoreDefinition } from "../base/chore.js";
import { type Clock, MINUTE, SECOND, systemClock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Owners } from "../delivery/gates/owners.js";
import type { Courier } from "../events/courier.js";
import { PostgresDatabase } from "../store/postgres/database.js";
import { hint, listenForHints } from "../store/postgres/hints.js";
import { endStalledCommits, freeOrphans } from "../store/postgres/nodes.js";
import { type OutboxParts, OutboxReader } from "./outbox-reader.js";
import { SharedMembership } from "./shared-membership.js";
import { SharedOwners } from "./shared-owners.js";

const OUTBOX_POLL_MS = 250;
const HINT_PAUSE_MS = 25;
const ORPHANS_PER_STEP = 2000;
const STALLED_AFTER_BEATS = 8;

/** What a node does because others share its database. It all runs on real time. */
export class Cluster {
  readonly membership: SharedMembership;
  /** For a node that never delivers: it leaves every delivery waiting, and tells the others. */
  readonly messenger: Courier = { reserve() {}, withdraw() {}, dispatch: () => this.#hints.add() };
  /** Has a connection of its own, so that no load on this node can hold a heartbeat up. */
  readonly #pulse: PostgresDatabase;
  readonly #hints = new Batcher<void>(() => this.#sendHint());
  readonly #stopping = new AbortController();
  readonly #chores: Chore[] = [];
  #heartbeat: Chore | undefined;
  #listening: Promise<void> | undefined;

  constructor(
    private readonly database: PostgresDatabase,
    private readonly log: Log,
    private readonly beatMs = SECOND,
  ) {
    this.#pulse = new PostgresDatabase(database.config, { connections: 1, patienceMs: 3 * SECOND });
    this.membership = new SharedMembership(this.#pulse, beatMs, log);
  }

  owners(clock: Clock): Owners {
    return new SharedOwners(this.database, this.membership, clock, () => this.#hints.add());
  }

  /** Takes a lease, and from then on a part of the outbox and of whatever dead nodes leave. */
  async join(outboxParts: OutboxParts, survey: () => Promise<void>): Promise<void> {
    const { database, membership, log, beatMs } = this;
    await membership
      .beat()
      .catch((err: unknown) => log.warn({ err }, "no lease could be taken yet"));
    const reader = new OutboxReader(outboxParts);
    const queue = this.#start({
      name: "hinted survey",
      everyMs: MINUTE,
      restsWhenSlow: true,
      run: survey,
    });
    const outbox = this.#start({
      name: "outbox",
      everyMs: OUTBOX_POLL_MS,
      run: (signal) => reader.drain(() => membership.share, signal),
    });
    const onFreed = (): void => {
      queue.wake();
      this.#hints.add();
    };
    this.#start({
      name: "recovery",
      everyMs: beatMs,
      run: (signal) => this.#recover(onFreed, signal),
    });
    this.#heartbeat = new Chore(
      { name: "heartbeat", everyMs: beatMs, run: () => membership.beat() },
      systemClock,
      log,
    );
    this.#heartbeat.wake();
    this.#listening = listenForHints(
      database.config,
      (what) => (what === "outbox" ? outbox : queue).wake(),
      this.#stopping.signal,
    );
  }

  /** Takes on no more work. The lease stays, for the attempts in flight. */
  async drain(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#listening, ...this.#chores.map((chore) => chore.stop())]);
  }

  /** Call once this node holds no delivery. If the database is away, its lease simply runs out. */
  async leave(): Promise<void> {
    await this.#heartbeat?.stop();
    await this.membership.leave().then(
      () => this.#hints.add(),
      (err: unknown) => this.log.warn({ err }, "the lease could not be given up"),
    );
    await this.#hints.idle();
    await this.#pulse.close();
  }

  #start(definition: ChoreDefinition): Chore {
    const chore = new Chore(definition, systemClock, this.log);
    this.#chores.push(chore);
    chore.wake();
    return chore;
  }

  async #recover(onFreed: () => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const [, freed] = await this.database.commit([
        endStalledCommits(STALLED_AFTER_BEATS * Math.max(this.beatMs, SECOND)),
        freeOrphans(ORPHANS_PER_STEP),
      ]);
      if (!freed?.count) return;
      this.log.info({ deliveries: freed.count }, "deliveries that no node holds are freed");
      onFreed();
    }
  }

  async #sendHint(): Promise<void> {
    // The next survey makes up for a hint that is lost.
    await this.database.read(hint("queue")).catch(() => {});
    await sleep(HINT_PAUSE_MS);
  }
}
