import { createdAt, type Ids } from "../base/ids.js";
import { notFound, Refusal } from "../base/refusal.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import { endpointByRef, requireEndpoint, type Tenant } from "../directory/tenant.js";
import type { Courier } from "../events/courier.js";
import { newDelivery } from "../events/fan-out.js";
import type { Database } from "../store/database.js";
import { type DeliveryRow, listDeliveries, readDelivery } from "../store/deliveries.js";
import { checkEvents, type Period } from "../store/events.js";
import { type DeliveryKind, insertPending } from "../store/queue.js";
import {
  type RedeliveryStanding,
  readStandings,
  spendRedeliveries,
} from "../store/redeliveries.js";
import { untilNoConflict } from "../store/sql.js";
import { checkVersions } from "../store/tenants.js";

const BUDGET = 20;
const RECOVERY_STEP = 500;

export interface RedeliveryParts {
  database: Database;
  directory: Directory;
  courier: Courier;
  ids: Ids;
}

interface Repeat {
  original: DeliveryRow;
  standing: RedeliveryStanding;
}

export function requireEnabled(endpoint: Endpoint | undefined): Endpoint {
  if (endpoint?.enabled) return endpoint;
  if (!endpoint) throw new Refusal(409, "endpoint_deleted", "The endpoint has been deleted.");
  const message = `The endpoint is disabled. Enable it first, with {"enabled": true}.`;
  throw new Refusal(409, "endpoint_disabled", message);
}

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

function isInPeriod(eventId: string, { since = 0, until }: Period): boolean {
  const time = createdAt(eventId);
  return time >= since && (until === undefined || time < until);
}

/** Sends retained events again, as new deliveries with the same event id and the same body. */
export class Redeliveries {
  constructor(private readonly parts: RedeliveryParts) {}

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
      if (standing.redeliveries >= BUDGET) {
        const message = `An event can be redelivered to an endpoint ${BUDGET} times, and this one has been.`;
        throw new Refusal(429, "replay_budget_exhausted", message);
      }
      const [created] = await this.#repeat(
        tenant,
        endpoint,
        [{ original, standing }],
        "redelivery",
      );
      return created as DeliveryRow;
    });
  }

  /** Commits in small steps. If it is cut off, calling it again goes on where it stopped. */
  async recover(tenantId: string, endpointId: string, period: Period): Promise<number> {
    const { database, directory } = this.parts;
    const tenant = await directory.require(tenantId);
    requireEnabled(requireEndpoint(tenant, endpointId));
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
    const tenant = await this.parts.directory.require(tenantId);
    const endpoint = requireEnabled(requireEndpoint(tenant, endpointId));
    const own = lost.filter(({ endpointRef }) => endpointRef === endpoint.row.ref);
    const originals = [...new Map(own.map((it) => [it.eventId, it])).values()].reverse();
    const standings = await readStandings(this.parts.database, originals, startId);
    const repeats = originals.flatMap((original) => {
      const standing = standings.get(original.eventId);
      const isDue = standing && !standing.covered && standing.redeliveries < BUDGET;
      return isDue ? { original, standing } : [];
    });
    return repeats.length === 0
      ? 0
      : (await this.#repeat(tenant, endpoint, repeats, "recovery")).length;
  }

  async #repeat(
    tenant: Tenant,
    endpoint: Endpoint,
    repeats: Repeat[],
    kind: DeliveryKind,
  ): Promise<DeliveryRow[]> {
    const { database, courier, ids } = this.parts;
    const made = repeats.map(({ original, standing }) => {
      const event = { id: original.eventId, type: original.eventType, variant: original.variant };
      return {
        original,
        delivery: newDelivery(ids.next(), endpoint, event, standing.size, kind),
      };
    });
    await database.commit([
      checkVersions([tenant]),
      checkEvents(repeats.map(({ original }) => original.eventId)),
      spendRedeliveries(
        endpoint.row.ref,
        repeats.map(({ standing }) => standing),
      ),
      insertPending(made.map(({ delivery }) => delivery)),
    ]);
    courier.dispatch(made.map(({ delivery }) => ({ tenant, endpoint, delivery })));
    const untried = { status: "pending", lastStatusCode: null, finishedAt: null } as const;
    return made.map(({ original, delivery }) => ({ ...original, ...delivery, ...untried }));
  }
}
