import { MINUTE } from "../base/clock.js";
import { createdAt } from "../base/ids.js";
import type { Database } from "../store/database.js";
import { type DeliveryRow, listDeliveries } from "../store/deliveries.js";
import type { EventFacts } from "../store/documents/caused-events.js";
import {
  type KnownEndpoint,
  type PastEndpoint,
  readKnownEndpoints,
  readPastEndpoints,
} from "../store/endpoint-history.js";
import { isTest } from "../store/events.js";
import { type Absence, explainAbsence } from "./absence.js";

/** Enough for every endpoint's delivery and many redeliveries. */
const MAX_DELIVERIES = 2000;
/** Times only narrow the search, since the nodes' clocks may differ. Versions decide. */
const CLOCK_SKEW_MS = 10 * MINUTE;

export type Verdict = { readonly endpoint: KnownEndpoint } & (
  | { readonly delivery: DeliveryRow }
  | { readonly absence: Absence }
);

export interface JudgedEvent extends EventFacts {
  readonly verdicts: Verdict[];
}

function verdictsOn(
  event: EventFacts,
  endpoints: readonly KnownEndpoint[],
  pasts: readonly PastEndpoint[],
  deliveries: readonly DeliveryRow[],
): Verdict[] {
  const isForOneEndpoint = isTest(event.origin);
  return endpoints.flatMap((endpoint): Verdict[] => {
    const delivery = deliveries.find(({ endpointRef }) => endpointRef === endpoint.ref);
    if (delivery) return [{ endpoint, delivery }];
    const past = pasts.find(({ endpointRef }) => endpointRef === endpoint.ref);
    const existsNeitherThenNorNow = endpoint.isDeleted && (!past || past.isDeleted);
    if (isForOneEndpoint || existsNeitherThenNorNow) return [];
    return [{ endpoint, absence: explainAbsence(event, endpoint, past) }];
  });
}

/** For each event and endpoint, the newest delivery or the reason for none. */
export async function judgeEvents(
  database: Database,
  tenantRef: number,
  events: readonly EventFacts[],
): Promise<JudgedEvent[]> {
  if (events.length === 0) return [];
  const earliest = Math.min(...events.map(({ id }) => createdAt(id)));
  const endpoints = await readKnownEndpoints(database, tenantRef, earliest - CLOCK_SKEW_MS);
  const refs = endpoints.map(({ ref }) => ref);
  const pastsByVersion = new Map<number, PastEndpoint[]>();
  const judged: JudgedEvent[] = [];
  for (const event of events) {
    const { id: eventId, tenantVersion } = event;
    const pasts =
      pastsByVersion.get(tenantVersion) ??
      (await readPastEndpoints(database, tenantRef, tenantVersion, refs));
    pastsByVersion.set(tenantVersion, pasts);
    const deliveries = await listDeliveries(
      database,
      tenantRef,
      { eventId },
      undefined,
      MAX_DELIVERIES,
    );
    judged.push({ ...event, verdicts: verdictsOn(event, endpoints, pasts, deliveries) });
  }
  return judged;
}
