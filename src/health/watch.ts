import { Chore } from "../base/chore.js";
import { type Clock, SECOND } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { Log } from "../base/log.js";
import type { Attempted, EndpointChange, Watcher } from "../delivery/results.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import { endpointByRef } from "../directory/tenant.js";
import type { OperationalEvents } from "../events/operational.js";
import type { Mailer } from "../mail/mailer.js";
import type { Tallies } from "../stats/tallies.js";
import type { Database } from "../store/database.js";
import { untilNoConflict } from "../store/sql.js";
import { readStreaks, type Streak } from "../store/stats/health.js";
import { changeFor, disabling } from "./changes.js";
import { judge, type Verdict } from "./verdict.js";

const REVIEW_EVERY_MS = 2 * SECOND;

export interface WatchParts {
  database: Database;
  directory: Directory;
  tallies: Tallies;
  operationalEvents: OperationalEvents;
  mailer: Mailer;
  ids: Ids;
  clock: Clock;
  log: Log;
  /** Infinite if endpoints are never disabled for failing. */
  disableAfterMs: number;
  /** Has the nodes that deliver look at their lanes again. */
  survey(): Promise<void>;
}

interface Suspect {
  readonly tenantId: string;
  /** As it was last seen. */
  endpoint: Endpoint;
  /** Whether it has turned out to be disabled or deleted. */
  isGone?: boolean;
}

/**
 * Opens and closes circuits, warns and disables. It judges by the streaks that the statistics keep
 * across nodes, and looks only at endpoints that have failed here or are in trouble already.
 */
export class Watch implements Watcher {
  readonly #chore: Chore;
  #suspects = new Map<number, Suspect>();

  constructor(private readonly parts: WatchParts) {
    const run = (signal: AbortSignal): Promise<void> => this.#review(signal);
    this.#chore = new Chore(
      { name: "endpoint watch", everyMs: REVIEW_EVERY_MS, run },
      parts.clock,
      parts.log,
    );
  }

  start(): void {
    this.#chore.wake();
  }

  stop(): Promise<void> {
    return this.#chore.stop();
  }

  note(attempts: readonly Attempted[]): void {
    let isUrgent = false;
    for (const { tenantId, endpoint, ending } of attempts) {
      const { ref, circuit, failingSince } = endpoint.row;
      const hasFailed = ending.status !== "succeeded";
      if (!hasFailed && failingSince === null && circuit === "closed") continue;
      const suspect = this.#suspects.get(ref) ?? { tenantId, endpoint };
      this.#suspects.set(ref, suspect);
      suspect.endpoint = endpoint;
      isUrgent ||= !hasFailed && failingSince !== null;
      if (ending.disablesEndpoint) this.parts.mailer.wake();
    }
    if (isUrgent) this.#chore.wake();
  }

  async retire({ tenantId, endpoint, ending }: Attempted): Promise<EndpointChange | undefined> {
    const tenant = await this.parts.directory.current(tenantId);
    const current = tenant && endpointByRef(tenant, endpoint.row.ref);
    if (!tenant || !current?.enabled || current.row.version !== endpoint.row.version) {
      return undefined;
    }
    const { startedAt, outcome, statusCode } = ending.attempt;
    const since = current.row.failingSince ?? startedAt;
    const trouble = { tenant, endpoint, since, outcome, statusCode };
    return disabling(this.parts, trouble, "gone", ending.at);
  }

  async #review(signal: AbortSignal): Promise<void> {
    const suspects = this.#suspects;
    if (suspects.size === 0) return;
    this.#suspects = new Map();
    await this.#judgeAll(suspects, signal).catch((error: unknown) => {
      this.#suspects = new Map([...suspects, ...this.#suspects]);
      throw error;
    });
  }

  async #judgeAll(suspects: ReadonlyMap<number, Suspect>, signal: AbortSignal): Promise<void> {
    const { database, tallies, survey } = this.parts;
    await tallies.save(({ endpointRef }) => suspects.has(endpointRef));
    const rows = Array.from(suspects.values(), ({ endpoint }) => endpoint.row);
    let hasChanged = false;
    for (const streak of await readStreaks(database, rows)) {
      const suspect = suspects.get(streak.endpointRef);
      if (!suspect || signal.aborted) continue;
      while (this.#judge(suspect, streak) && (await untilNoConflict(() => this.#act(suspect)))) {
        hasChanged = true;
      }
      // Time alone ends a recovery, so it stays under watch without further attempts.
      const { ref, circuit } = suspect.endpoint.row;
      if (circuit !== "recovering" || suspect.isGone || this.#suspects.has(ref)) continue;
      this.#suspects.set(ref, suspect);
    }
    if (hasChanged) await survey();
  }

  #judge({ endpoint }: Suspect, streak: Streak): Verdict | undefined {
    const { clock, disableAfterMs } = this.parts;
    const evidence = { ...streak, isPull: endpoint.isPull };
    return judge(endpoint.row, evidence, clock.now(), disableAfterMs);
  }

  /** Judges again by what is stored now, and gives whether that changed the endpoint. */
  async #act(suspect: Suspect): Promise<boolean> {
    const { database, directory, operationalEvents, mailer, clock, log } = this.parts;
    const tenant = await directory.current(suspect.tenantId);
    const endpoint = tenant && endpointByRef(tenant, suspect.endpoint.row.ref);
    suspect.isGone = !endpoint?.enabled;
    if (!tenant || !endpoint || suspect.isGone) return false;
    suspect.endpoint = endpoint;
    const [streak] = await readStreaks(database, [endpoint.row]);
    const verdict = streak && this.#judge(suspect, streak);
    if (!verdict) return false;

    const { failingSince, lastAt, lastOutcome: outcome, lastStatusCode: statusCode } = streak;
    const trouble = { tenant, endpoint, since: failingSince ?? lastAt, outcome, statusCode };
    const { steps, events } = changeFor(this.parts, trouble, verdict, clock.now());
    await operationalEvents.commit(steps, events).finally(() => directory.forget(tenant.id));
    if (verdict.isMailed) mailer.wake();
    const { news, condition } = verdict;
    const line = { tenant: tenant.id, endpoint: endpoint.row.id, news, circuit: condition.circuit };
    log.info(line, "an endpoint's condition has changed");
    return true;
  }
}
