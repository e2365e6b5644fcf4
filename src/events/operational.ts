import type { Ids } from "../base/ids.js";
import type { Directory } from "../directory/directory.js";
import { OPERATOR_TENANT } from "../directory/tenant.js";
import type { Database, Step } from "../store/database.js";
import type { Courier } from "./courier.js";
import type { EventDraft } from "./draft.js";
import { GroupPlan } from "./group-plan.js";
import { lineUp } from "./line-up.js";

/** Something that happened to a tenant, under a type of `catalogue/operational-events.ts`. */
export interface OperationalEvent {
  readonly type: string;
  readonly tenantId: string;
  /** Follows `tenant_id`. Ids and codes only: it outlives the tenant's erasure. */
  readonly data: object;
}

export interface OperationalParts extends Pick<Courier, "dispatch"> {
  database: Database;
  directory: Directory;
  ids: Ids;
}

/** Tells the operator's own endpoints, which belong to a reserved tenant, what has happened. */
export class OperationalEvents {
  constructor(private readonly parts: OperationalParts) {}

  /**
   * Commits the events together with their cause. For each to be raised once, a step of the cause
   * must conflict if another node got there first. After a Conflict, read again and call again.
   */
  async commit(cause: readonly Step[], events: readonly OperationalEvent[]): Promise<void> {
    const { database, directory, ids, dispatch } = this.parts;
    // What happens to the operator's own deliveries raises nothing, so there can be no loop.
    const raised = events.filter(({ tenantId }) => tenantId !== OPERATOR_TENANT);
    const operator = raised.length > 0 ? await directory.current(OPERATOR_TENANT) : undefined;
    if (!operator) return void (await database.commit(cause));

    const plan = new GroupPlan(new Map([[operator.id, operator]]), undefined, ids);
    plan.add({ events: raised.map((event) => draftOf(ids.next(), event)), steps: cause });
    await lineUp(database, plan.parcels);
    await database.commit(plan.steps());
    dispatch(plan.parcels);
  }
}

function draftOf(id: string, { type, tenantId, data }: OperationalEvent): EventDraft {
  return {
    id,
    tenantId: OPERATOR_TENANT,
    type,
    origin: "reported",
    resourceId: tenantId,
    idempotencyKey: null,
    data: Buffer.from(JSON.stringify({ tenant_id: tenantId, ...data })),
  };
}
