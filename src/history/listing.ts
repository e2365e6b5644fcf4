import type { Database } from "../store/database.js";
import {
  type DeliveryFilter,
  type DeliveryRow,
  listDeliveries,
  readIdAtDepth,
} from "../store/deliveries.js";

export interface Listing {
  tenantRef: number;
  filter: DeliveryFilter;
  beforeId: string | undefined;
  limit: number;
}

export interface Page {
  found: DeliveryRow[];
  /** The last delivery that was looked at, unless it reached the end of history. */
  stoppedAtId?: string;
}

/** The rows that one page may walk. Most fill within the first stretch, and never pay for more. */
const STRETCHES = [10_000, 60_000];

/** An index for these would slow every delivery, so a list walks history to find them. */
function hasUnindexedFilter({ eventId, endpointId, eventType }: DeliveryFilter): boolean {
  return eventId === undefined && (endpointId !== undefined || eventType !== undefined);
}

/** A page of deliveries. It is short, and still goes on, where matches are very far apart. */
export async function listPage(
  database: Database,
  { tenantRef, filter, beforeId, limit }: Listing,
  stretches: readonly number[] = STRETCHES,
): Promise<Page> {
  const found: DeliveryRow[] = [];
  let position = beforeId;
  for (const depth of stretches) {
    const fromId = hasUnindexedFilter(filter)
      ? await readIdAtDepth(database, tenantRef, filter, position, depth)
      : undefined;
    const wanted = limit + 1 - found.length;
    found.push(
      ...(await listDeliveries(database, tenantRef, { ...filter, fromId }, position, wanted)),
    );
    if (found.length > limit)
      return { found: found.slice(0, limit), stoppedAtId: found[limit - 1]?.id };
    if (fromId === undefined) return { found };
    position = fromId;
  }
  return { found, stoppedAtId: position };
}
