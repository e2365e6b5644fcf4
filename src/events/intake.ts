import { Batcher, type Waiter } from "../base/batcher.js";
import type { Ids } from "../base/ids.js";
import { MIB } from "../base/sizes.js";
import type { Directory } from "../directory/directory.js";
import type { Tenant } from "../directory/tenant.js";
import type { Meters } from "../metrics/meters.js";
import { Conflict, type Database, StorageUnavailable } from "../store/database.js";
import type { Courier } from "./courier.js";
import type { Accepted, Submission } from "./draft.js";
import { GroupPlan } from "./group-plan.js";
import { KeyHolders } from "./idempotency.js";
import { lineUp } from "./line-up.js";

const GROUP_BYTES = 2 * MIB;
/** What an event's rows cost a commit, besides its data. */
const BYTES_PER_EVENT = 2048;

type Call = Waiter<Submission, Accepted[]>;

export interface IntakeParts {
  database: Database;
  directory: Directory;
  courier: Courier;
  ids: Ids;
  meters: Meters;
  /** Lets deliveries that are short of CPU go first. */
  giveWay(): Promise<void>;
}

function weigh({ input }: Call): number {
  return input.events.reduce(
    (sum, { data }) => sum + BYTES_PER_EVENT + data.length,
    BYTES_PER_EVENT,
  );
}

/**
 * The one way in for events. Submissions that arrive together share a commit, which is planned from
 * memory and checks its own assumptions. Only a conflict makes it read first.
 */
export class Intake {
  /** Whether the last commit failed for want of storage. */
  hasLostStorage = false;
  readonly #groups = new Batcher<Call>((calls) => this.#flush(calls), {
    parallel: 2,
    weigh,
    maxWeight: GROUP_BYTES,
  });
  /** While publishers repeat themselves, looking keys up first is cheaper than a failed commit. */
  #expectsRepeats = false;

  constructor(private readonly parts: IntakeParts) {}

  /** Resolves once the events and their deliveries are flushed to disk. */
  submit(submission: Submission): Promise<Accepted[]> {
    return new Promise((resolve, reject) =>
      this.#groups.add({ input: submission, resolve, reject }),
    );
  }

  idle(): Promise<void> {
    return this.#groups.idle();
  }

  async #flush(calls: Call[]): Promise<void> {
    await this.parts.giveWay();
    await this.#store(calls, false);
  }

  async #store(calls: Call[], readFirst: boolean): Promise<void> {
    const answers = new Map<Call, Accepted[]>();
    let unsettled = calls;
    try {
      const plan = await this.#startPlan(calls, readFirst);
      for (const call of calls) {
        try {
          answers.set(call, plan.add(call.input));
        } catch (error) {
          call.reject(error);
        }
      }
      unsettled = [...answers.keys()];
      this.#expectsRepeats = plan.hasRepeats;
      if (!plan.isEmpty) await this.#commit(plan);
    } catch (error) {
      return this.#recover(unsettled, readFirst, error);
    }
    for (const [call, answer] of answers) call.resolve(answer);
  }

  /** Halves a group that fails until the cause stands alone, so that it fails nobody else. */
  async #recover(calls: Call[], hasRead: boolean, error: unknown): Promise<void> {
    const isConflict = error instanceof Conflict;
    if (isConflict && !hasRead) return this.#store(calls, true);
    if (calls.length > 1 && !(error instanceof StorageUnavailable)) {
      const half = calls.length >> 1;
      await this.#store(calls.slice(0, half), true);
      return this.#store(calls.slice(half), true);
    }
    if (isConflict && !calls[0]?.input.steps?.length) return this.#store(calls, true);
    for (const call of calls) call.reject(error);
  }

  async #startPlan(calls: Call[], readFirst: boolean): Promise<GroupPlan> {
    const { database, directory, ids } = this.parts;
    const drafts = calls.flatMap(({ input }) => input.events);
    const tenants = new Map<string, Tenant>();
    const loads: Promise<Tenant | undefined>[] = [];
    const looksKeysUp =
      readFirst || this.#expectsRepeats || drafts.some((draft) => draft.refusalIfNew);
    for (const id of new Set(drafts.map(({ tenantId }) => tenantId))) {
      // An answer that repeats an earlier one commits nothing, so nothing would check its tenant.
      const known = looksKeysUp ? directory.trusted(id) : directory.remembered(id);
      if (known && !readFirst) tenants.set(id, known);
      else loads.push(directory.load(id));
    }
    for (const tenant of await Promise.all(loads)) if (tenant) tenants.set(tenant.id, tenant);
    const keyHolders = looksKeysUp ? await KeyHolders.read(database, drafts, tenants) : undefined;
    return new GroupPlan(tenants, keyHolders, ids);
  }

  async #commit(plan: GroupPlan): Promise<void> {
    const { database, directory, courier, meters } = this.parts;
    const startedAt = performance.now();
    if (plan.hasLines) await lineUp(database, plan.parcels);
    const trustedUntil = directory.lease.begin();
    courier.reserve(plan.parcels);
    try {
      await database.commit(plan.steps());
    } catch (error) {
      courier.withdraw(plan.parcels, error);
      if (error instanceof StorageUnavailable) this.hasLostStorage = true;
      throw error;
    }
    this.hasLostStorage = false;
    meters.countCommit(plan.eventCount, performance.now() - startedAt);
    for (const tenant of plan.tenants.values()) directory.confirm(tenant, trustedUntil);
    courier.dispatch(plan.parcels);
  }
}
