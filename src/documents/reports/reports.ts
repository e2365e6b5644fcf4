import { Batcher } from "../../base/batcher.js";
import type { Clock } from "../../base/clock.js";
import type { Ids } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import { MIB } from "../../base/sizes.js";
import type { Catalogue } from "../../catalogue/own/catalogue.js";
import { type Directory, unknownTenant } from "../../directory/directory.js";
import type { Tenant } from "../../directory/tenant.js";
import type { Accepted } from "../../events/draft.js";
import type { Intake } from "../../events/intake.js";
import { Conflict, type Database, StorageUnavailable } from "../../store/database.js";
import { addToTrail } from "../../store/documents/trail.js";
import { checkVersions } from "../../store/tenants.js";
import { Emitter } from "../emit/emitter.js";
import type { PayloadUrls } from "../emit/urls.js";
import { type Change, ChangeContext } from "./change.js";
import { type TenantNeeds, Workspace } from "./workspace.js";

const DOCUMENTS_PER_BATCH = 256;
const BYTES_PER_DOCUMENT = 8 * 1024;
/** A small report can cause a large event out of stored data, so this is known only afterwards. */
const EVENT_BYTES_PER_BATCH = 16 * MIB;
const TRIES_TOGETHER = 3;
const TRIES_ALONE = 100;

const CONTENDED = new Refusal(
  503,
  "busy",
  "Other reports kept changing the same task or document. Send this one again.",
  1,
);

export interface ReportsParts {
  clock: Clock;
  ids: Ids;
  database: Database;
  directory: Directory;
  catalogue: Catalogue;
  intake: Intake;
  urls: PayloadUrls;
}

export interface Reported<Result> {
  readonly result: Result;
  readonly events: { id: string; type: string }[];
}

interface Call {
  readonly tenantId: string;
  readonly change: Change<unknown>;
  readonly isSilent: boolean;
  resolve(reported: Reported<unknown>): void;
  reject(error: unknown): void;
}

interface Applied {
  readonly call: Call;
  readonly context: ChangeContext;
  readonly result: unknown;
}

function weigh({ change: { needs, bytes = 0 } }: Call): number {
  return (needs.documents?.length || 1) + bytes / BYTES_PER_DOCUMENT;
}

/**
 * The one way to change tasks, documents and links. Reports that arrive together are applied in
 * order to one reading of their state, and share a commit. Batches run one at a time, so parallel
 * workers on one task cost one write of it, and conflict only with other nodes.
 */
export class Reports {
  readonly #batches = new Batcher<Call>((calls) => this.#store(calls), {
    weigh,
    maxWeight: DOCUMENTS_PER_BATCH,
  });

  constructor(private readonly parts: ReportsParts) {}

  /** Resolves once the state, its events and their deliveries are flushed to disk. */
  submit<Result>(
    tenantId: string,
    change: Change<Result>,
    isSilent = false,
  ): Promise<Reported<Result>> {
    return new Promise((resolve, reject) => {
      this.#batches.add({
        tenantId,
        change,
        isSilent,
        resolve: resolve as Call["resolve"],
        reject,
      });
    });
  }

  idle(): Promise<void> {
    return this.#batches.idle();
  }

  /** Halves a batch that fails until the cause stands alone, so that it fails nobody else. */
  async #store(calls: Call[], tries = 1): Promise<void> {
    try {
      await this.#attempt(calls);
    } catch (error) {
      const isConflict = error instanceof Conflict;
      const isAlone = calls.length === 1;
      if (isConflict && tries < (isAlone ? TRIES_ALONE : TRIES_TOGETHER)) {
        return this.#store(calls, tries + 1);
      }
      if (isAlone || error instanceof StorageUnavailable) {
        for (const call of calls) call.reject(isConflict ? CONTENDED : error);
        return;
      }
      await this.#store(calls.slice(0, calls.length >> 1));
      await this.#store(calls.slice(calls.length >> 1));
    }
  }

  /** Answers every call or none, since even a refusal may rest on an earlier call's change. */
  async #attempt(calls: Call[]): Promise<void> {
    const { database, clock, ids, urls, catalogue } = this.parts;
    const ownTypes = await catalogue.current();
    const tenants = await this.#tenantsOf(calls);
    const wanted = calls.flatMap(({ tenantId, change: { needs } }) => {
      const tenant = tenants.get(tenantId);
      return tenant ? [{ tenantRef: tenant.ref, needs }] : [];
    });
    const workspace = await Workspace.load(database, wanted);
    const now = clock.now();

    const applied: Applied[] = [];
    const refused = new Map<Call, Refusal>();
    let eventBytes = 0;
    for (const call of calls) {
      if (eventBytes > EVENT_BYTES_PER_BATCH) throw new Error("The batch must be halved.");
      try {
        const tenant = tenants.get(call.tenantId);
        if (!tenant) throw unknownTenant(call.tenantId);
        const emitter = new Emitter(tenant, urls, ids, call.isSilent, ownTypes);
        const context = new ChangeContext(database, workspace, emitter, now);
        applied.push({ call, context, result: await call.change.apply(context) });
        workspace.keepChanges();
        eventBytes += emitter.bytes;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        workspace.undoChanges();
        refused.set(call, error);
      }
    }

    if (refused.size > 0) await this.#confirmReading(workspace, wanted);
    answer(applied, await this.#commit(workspace, applied, tenants, now));
    for (const [call, refusal] of refused) call.reject(refusal);
  }

  async #tenantsOf(calls: Call[]): Promise<Map<string, Tenant>> {
    const tenants = new Map<string, Tenant>();
    const reads = [...new Set(calls.map(({ tenantId }) => tenantId))].map(async (id) => {
      const tenant = await this.parts.directory.current(id);
      if (tenant) tenants.set(id, tenant);
    });
    await Promise.all(reads);
    return tenants;
  }

  /** Another node may have written between two reads, and a refusal has no commit to show that. */
  async #confirmReading(workspace: Workspace, wanted: TenantNeeds[]): Promise<void> {
    const { database } = this.parts;
    if (database.exclusive) return;
    if ((await Workspace.load(database, wanted)).versions !== workspace.versions) {
      throw new Conflict();
    }
  }

  async #commit(
    workspace: Workspace,
    applied: Applied[],
    tenants: Map<string, Tenant>,
    now: number,
  ): Promise<Accepted[]> {
    const events = applied.flatMap(({ context }) => context.emitter.drafts);
    const otherSteps = applied.flatMap(({ context }) => context.steps);
    const trail = applied.flatMap(({ context }) => context.trail);
    if (trail.length > 0) otherSteps.push(addToTrail(trail));
    if (events.length === 0 && otherSteps.length === 0 && !workspace.isChanged) return [];
    // Each endpoint's data was chosen from these versions of the tenants.
    const steps = [checkVersions(tenants.values()), ...workspace.steps(now), ...otherSteps];
    return this.parts.intake.submit({ events, steps });
  }
}

function answer(applied: Applied[], accepted: Accepted[]): void {
  let next = 0;
  for (const { call, context, result } of applied) {
    const events = context.emitter.drafts.map(({ type }) => {
      return { id: (accepted[next++] as Accepted).id, type };
    });
    call.resolve({ result, events });
  }
}
