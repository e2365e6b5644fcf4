import type { Ids } from "../base/ids.js";
import { unknownTenant } from "../directory/directory.js";
import type { Tenant } from "../directory/tenant.js";
import type { Step } from "../store/database.js";
import { insertSubjects } from "../store/documents/subjects.js";
import { insertEvents, insertVariants } from "../store/events.js";
import { insertPending } from "../store/queue.js";
import { checkVersions } from "../store/tenants.js";
import type { Parcel } from "./courier.js";
import type { Accepted, EventDraft, Submission } from "./draft.js";
import { type FannedOut, fanOut } from "./fan-out.js";
import type { KeyHolders } from "./idempotency.js";

/** What one commit will store for a group of submissions. */
export class GroupPlan {
  readonly parcels: Parcel[] = [];
  /** Whether any event turned out to repeat an earlier one. */
  hasRepeats = false;
  readonly #fannedOut: FannedOut[] = [];
  readonly #steps: Step[] = [];

  /** Without `keyHolders`, every idempotency key is taken to be new, and the commit checks that. */
  constructor(
    readonly tenants: ReadonlyMap<string, Tenant>,
    private readonly keyHolders: KeyHolders | undefined,
    private readonly ids: Ids,
  ) {}

  get eventCount(): number {
    return this.#fannedOut.length;
  }

  get isEmpty(): boolean {
    return this.#fannedOut.length === 0 && this.#steps.length === 0;
  }

  /** Whether `lineUp` must see the parcels before the commit. */
  get hasLines(): boolean {
    return this.parcels.some(({ delivery }) => delivery.line);
  }

  /** Adds all of a submission and gives its answer, or throws and adds none of it. */
  add({ events, steps }: Submission): Accepted[] {
    const added: FannedOut[] = [];
    let answer: Accepted[];
    try {
      answer = events.map((draft) => this.#accept(draft, added));
    } catch (error) {
      for (const { event } of added) this.keyHolders?.remove(event);
      throw error;
    }
    for (const fannedOut of added) {
      this.#fannedOut.push(fannedOut);
      this.parcels.push(...fannedOut.parcels);
    }
    for (const step of steps ?? []) this.#steps.push(step);
    return answer;
  }

  /** Call once the parcels' claims are set. */
  steps(): Step[] {
    return [
      checkVersions(this.tenants.values()),
      ...this.#steps,
      insertEvents(this.#fannedOut.map(({ event }) => event)),
      insertVariants(this.#fannedOut.flatMap(({ variants }) => variants)),
      insertSubjects(this.#fannedOut.flatMap(({ subjects }) => subjects)),
      insertPending(this.parcels.map(({ delivery }) => delivery)),
    ];
  }

  #accept(draft: EventDraft, added: FannedOut[]): Accepted {
    const tenant = this.tenants.get(draft.tenantId);
    if (!tenant) throw unknownTenant(draft.tenantId);
    const first = this.keyHolders?.firstOf(draft, tenant);
    if (first) {
      this.hasRepeats = true;
      return { id: first.id, deliveries: first.deliveryCount };
    }
    if (draft.refusalIfNew) throw draft.refusalIfNew;
    const fannedOut = fanOut(draft, tenant, this.ids);
    this.keyHolders?.add(fannedOut.event);
    added.push(fannedOut);
    return { id: draft.id, deliveries: fannedOut.parcels.length };
  }
}
