import { SECOND } from "../base/clock.js";
import { createdAt, firstIdAt } from "../base/ids.js";
import { notFound, Refusal } from "../base/refusal.js";
import type { Endpoint } from "../directory/endpoint.js";
import {
  endpointByRef,
  requireEnabled,
  requireEndpoint,
  type Tenant,
} from "../directory/tenant.js";
import { type DeliveryRow, listDeliveries, readDelivery } from "../store/deliveries.js";
import type { Period } from "../store/events.js";
import { readStandings } from "../store/redeliveries.js";
import { untilNoConflict } from "../store/sql.js";
import { type WalkParts, walkOn } from "./event-walk.js";
import { isLost, MAX_REDELIVERIES, type Repeat, repeat } from "./repeat.js";

const RECOVERY_STEP = 500;
const SKEW_MS = 5 * SECOND;

function checkRepeatable({ kind, status }: DeliveryRow): void {
  if (kind === "test") {
    const message = "A test is never redelivered. Send another test instead.";
    throw new Refusal(409, "test_not_redeliverable", message);
  }
  if (status === "pending") {
    const message = "The delivery is still pending. It can be redelivered once it has finished.";
    throw new Refusal(409, "delivery_pending", message);
  }
}

function eventOf({ eventId, eventType, variant }: DeliveryRow): Repeat["event"] {
  return { id: eventId, type: eventType, variant };
}

function isInPeriod(eventId: string, { since = 0, until }: Period): boolean {
  const time = createdAt(eventId);
  return time >= since && (until === undefined || time < until);
}

/** Sends retained events again, as new deliveries with the same event id and the same body. */
export class Redeliveries {
  constructor(private readonly parts: WalkParts) {}

  /** Gives the new delivery. */
  redeliver(tenantId: string, deliveryId: string): Promise<DeliveryRow> {
    const { database, directory } = this.parts;
    return untilNoConflict(async () => {
      const tenant = await directory.require(tenantId);
      const original = await readDelivery(database, tenant.ref, { id: deliveryId });
      const standing =
        original && (await readStandings(database, [original])).get(original.eventId);
      if (!original || !standing) throw notFound("delivery", deliveryId);
      checkRepeatable(original);
      const endpoint = requireEnabled(endpointByRef(tenant, original.endpointRef));
      if (standing.redeliveries >= MAX_REDELIVERIES) {
        const message = `An event can be redelivered to an endpoint ${MAX_REDELIVERIES} times, and this one has been.`;
        throw new Refusal(429, "replay_budget_exhausted", message);
      }
      const repeats = [{ event: eventOf(original), standing }];
      const [delivery] = await repeat(this.parts, tenant, endpoint, repeats, "redelivery");
      return {
        ...original,
        ...delivery,
        status: "pending",
        lastStatusCode: null,
        finishedAt: null,
      };
    });
  }

  /** Commits in small steps. If it is cut off, calling it again goes on where it stopped. */
  async recover(
    tenantId: string,
    endpointId: string,
    period: Period,
    includeMissed = false,
  ): Promise<number> {
    const { database } = this.parts;
    const { tenant, endpoint } = await this.#enabled(tenantId, endpointId);
    // Going through the events finds the missed, and keeps their order. Failures alone are fewer.
    if (includeMissed || endpoint.settings.ordered) {
      return this.#walk(tenantId, endpointId, period, includeMissed);
    }
    // A redelivery of this call's that has failed already must not be picked up by it again.
    const startId = this.parts.ids.next();
    let count = 0;
    for (const status of ["failed", "cancelled"] as const) {
      const filter = { endpointId, status, since: period.since };
      let beforeId: string | undefined = startId;
      while (beforeId) {
        const page = await listDeliveries(database, tenant.ref, filter, beforeId, RECOVERY_STEP);
        const lost = page.filter((it) => it.kind !== "test" && isInPeriod(it.eventId, period));
        count += await untilNoConflict(() =>
          this.#recoverStep(tenantId, endpointId, lost, startId),
        );
        beforeId = page[RECOVERY_STEP - 1]?.id;
      }
    }
    return count;
  }

  async #recoverStep(
    tenantId: string,
    endpointId: string,
    lost: readonly DeliveryRow[],
    startId: string,
  ): Promise<number> {
    const { tenant, endpoint } = await this.#enabled(tenantId, endpointId);
    const own = lost.filter(({ endpointRef }) => endpointRef === endpoint.row.ref);
    const originals = [...new Map(own.map((it) => [it.eventId, it])).values()].reverse();
    const standings = await readStandings(this.parts.database, originals, startId);
    const repeats = originals.flatMap((original) => {
      const standing = standings.get(original.eventId);
      return isLost(standing) ? { event: eventOf(original), standing } : [];
    });
    return (await repeat(this.parts, tenant, endpoint, repeats, "recovery")).length;
  }

  async #walk(
    tenantId: string,
    endpointId: string,
    period: Period,
    includeMissed: boolean,
  ): Promise<number> {
    const startId = this.parts.ids.next();
    const untilId = firstIdAt(period.until ?? Number.POSITIVE_INFINITY);
    const walk = {
      afterId: firstIdAt(period.since ?? 0),
      beforeId: untilId,
      startId,
      includeMissed,
    };
    // Another node's clock may be a little ahead, but a walk must not chase new events for ever.
    const latestId = firstIdAt(createdAt(startId) + SKEW_MS);
    if (latestId < untilId) walk.beforeId = latestId;
    for (let total = 0; ; ) {
      const { count, lastId } = await untilNoConflict(async () =>
        walkOn(this.parts, { ...walk, ...(await this.#enabled(tenantId, endpointId)) }),
      );
      total += count;
      if (!lastId) return total;
      walk.afterId = lastId;
    }
  }

  async #enabled(tenantId: string, id: string): Promise<{ tenant: Tenant; endpoint: Endpoint }> {
    const tenant = await this.parts.directory.require(tenantId);
    return { tenant, endpoint: requireEnabled(requireEndpoint(tenant, id)) };
  }
}
