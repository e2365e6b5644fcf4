import type { Database } from "../store/database.js";
import { backlogPlace, isInLine, nameOfLine, readLastPlaces } from "../store/lines.js";
import { PARKED } from "../store/queue.js";
import type { Parcel } from "./courier.js";

/**
 * Before their commit, gives ordered deliveries the places behind all that is stored. Whatever was
 * answered before they were submitted is stored, on any node, so their order depends on no clock.
 */
export async function lineUp(database: Database, parcels: readonly Parcel[]): Promise<void> {
  const lined = parcels.flatMap(({ delivery, endpoint }) =>
    isInLine(delivery) ? { delivery, round: endpoint.settings.orderRound } : [],
  );
  const lines = new Map(lined.map(({ delivery }) => [nameOfLine(delivery), delivery]));
  const stored = await readLastPlaces(database, [...lines.values()]);
  const lastPlaces = new Map(Array.from(lines.keys(), (name, index) => [name, stored[index]]));

  const joined = new Set<string>();
  for (const { delivery, round } of lined) {
    const name = nameOfLine(delivery);
    delivery.place = Math.max(lastPlaces.get(name) ?? 0, backlogPlace(round)) + 1;
    lastPlaces.set(name, delivery.place);
    if (joined.has(name)) delivery.dueAt += PARKED;
    joined.add(name);
  }
}
