import { Refusal } from "../base/refusal.js";
import type { Tenant } from "../directory/tenant.js";
import type { Database } from "../store/database.js";
import { type EventRow, findByIdempotencyKeys } from "../store/events.js";
import type { EventDraft } from "./draft.js";

function isSameContent(first: EventRow, draft: EventDraft): boolean {
  const isSameSubject = first.type === draft.type && first.resourceId === draft.resourceId;
  return isSameSubject && (draft.repeats?.(first.data) ?? first.data.equals(draft.data));
}

/** The events that hold idempotency keys: stored ones, and those about to be committed. */
export class KeyHolders {
  readonly #events = new Map<string, EventRow>();

  static async read(
    database: Database,
    drafts: readonly EventDraft[],
    tenants: ReadonlyMap<string, Tenant>,
  ): Promise<KeyHolders> {
    const keys = new Map<string, { tenantRef: number; key: string }>();
    for (const { tenantId, idempotencyKey: key } of drafts) {
      const tenant = tenants.get(tenantId);
      if (tenant && key !== null) keys.set(`${tenant.ref} ${key}`, { tenantRef: tenant.ref, key });
    }
    const holders = new KeyHolders();
    if (keys.size === 0) return holders;
    for (const event of await findByIdempotencyKeys(database, [...keys.values()])) {
      holders.add(event);
    }
    return holders;
  }

  add(event: EventRow): void {
    if (event.idempotencyKey === null) return;
    this.#events.set(`${event.tenantRef} ${event.idempotencyKey}`, event);
  }

  remove(event: EventRow): void {
    this.#events.delete(`${event.tenantRef} ${event.idempotencyKey}`);
  }

  /** The event that the draft repeats, if any. Refuses a key that holds other content. */
  firstOf(draft: EventDraft, tenant: Tenant): EventRow | undefined {
    if (draft.idempotencyKey === null) return undefined;
    const first = this.#events.get(`${tenant.ref} ${draft.idempotencyKey}`);
    if (!first || isSameContent(first, draft)) return first;
    if (draft.refusalIfNew) throw draft.refusalIfNew;
    throw new Refusal(
      409,
      "idempotency_conflict",
      `The idempotency key "${draft.idempotencyKey}" was used for an event with a different type, resource_id or data. Use a new key for a new event.`,
    );
  }
}
