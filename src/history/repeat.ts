import type { Ids } from "../base/ids.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import type { Courier } from "../events/courier.js";
import { newDelivery } from "../events/fan-out.js";
import { lineUp } from "../events/line-up.js";
import type { Database } from "../store/database.js";
import { checkEvents, insertVariants } from "../store/events.js";
import { insertPending, type PendingDelivery } from "../store/queue.js";
import { type RedeliveryStanding, spendRedeliveries } from "../store/redeliveries.js";
import { checkVersions } from "../store/tenants.js";

/** Of one event to one endpoint, recoveries included. */
export const MAX_REDELIVERIES = 20;

export interface RepeatParts {
  database: Database;
  directory: Directory;
  courier: Courier;
  ids: Ids;
}

/** A stored event that an endpoint is to get a new delivery of. */
export interface Repeat {
  event: { id: string; type: string; variant: number; resourceId?: string | null };
  standing: RedeliveryStanding;
  /** The variant's data, if it has yet to be stored. */
  newData?: Buffer;
}

export function isLost(standing: RedeliveryStanding | undefined): standing is RedeliveryStanding {
  return standing !== undefined && !standing.covered && standing.redeliveries < MAX_REDELIVERIES;
}

/** Conflicts if another call has repeated one of the events since its standing was read. */
export async function repeat(
  { database, courier, ids }: RepeatParts,
  tenant: Tenant,
  endpoint: Endpoint,
  repeats: readonly Repeat[],
  kind: "redelivery" | "recovery",
): Promise<PendingDelivery[]> {
  if (repeats.length === 0) return [];
  const deliveries = repeats.map(({ event, standing, newData }) =>
    newDelivery(ids, endpoint, event, newData?.length ?? standing.size, kind),
  );
  const parcels = deliveries.map((delivery) => ({ tenant, endpoint, delivery }));
  const variants = repeats.flatMap(({ event, newData: data }) =>
    data ? { eventId: event.id, variant: event.variant, data } : [],
  );
  await lineUp(database, parcels);
  await database.commit([
    checkVersions([tenant]),
    checkEvents(repeats.map(({ event }) => event.id)),
    spendRedeliveries(
      endpoint.row.ref,
      repeats.map(({ standing }) => standing),
    ),
    insertVariants(variants),
    insertPending(deliveries),
  ]);
  courier.dispatch(parcels);
  return deliveries;
}
