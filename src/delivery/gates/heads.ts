import type { Endpoint } from "../../directory/endpoint.js";
import type { Database, Step } from "../../store/database.js";
import {
  backlogPlace,
  frontPlace,
  isInLine,
  park,
  readStandingsInLine,
  setPlaces,
} from "../../store/lines.js";
import { isRequested, type PendingDelivery } from "../../store/queue.js";

export const PARKED_PER_STEP = 500;

export interface Sifted<Delivery> {
  /** Those that nothing is in front of, in the order given. */
  heads: Delivery[];
  /** Move the others out of the way. After these, another read gets further. */
  steps: Step[];
}

/** Finds which of an endpoint's unparked deliveries its order lets go. */
export async function sift<Delivery extends PendingDelivery>(
  database: Database,
  { settings }: Endpoint,
  deliveries: Delivery[],
): Promise<Sifted<Delivery>> {
  if (!settings.ordered) return { heads: deliveries, steps: [] };
  const standings = await readStandingsInLine(database, deliveries);

  // A commit that raced the switching-on may have left a delivery out of its line.
  const strays = deliveries.flatMap((delivery) => {
    const line = isRequested(delivery.kind) ? null : standings.get(delivery.id)?.resourceId;
    return line ? { ...delivery, line, place: backlogPlace(settings.orderRound) } : [];
  });
  if (strays.length > 0) return { heads: [], steps: [setPlaces(strays)] };

  const isHead = ({ id }: Delivery): boolean => (standings.get(id)?.headId ?? id) === id;
  const blocked = deliveries.filter((delivery) => !isHead(delivery)).filter(isInLine);
  return { heads: deliveries.filter(isHead), steps: blocked.length > 0 ? park(blocked) : [] };
}

/** Commit with the claim of heads. */
export function keepInFront({ settings }: Endpoint, heads: readonly PendingDelivery[]): Step {
  const place = frontPlace(settings.orderRound);
  return setPlaces(settings.ordered ? heads.filter(isInLine).map((it) => ({ ...it, place })) : []);
}
