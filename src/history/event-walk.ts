import { MIB } from "../base/sizes.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import { type EventRow, readEvent } from "../store/events.js";
import { type PastEvent, readPastEvents, readStandings } from "../store/redeliveries.js";
import { isLost, type Repeat, type RepeatParts, repeat } from "./repeat.js";

const EVENTS_PER_STEP = 500;
const BYTES_PER_STEP = 2 * MIB;

export interface WalkParts extends RepeatParts {
  /** What the endpoint's filters give it of an event about a task or document, if anything. */
  filteredData(tenantId: string, endpoint: Endpoint, event: EventRow): Promise<Buffer | undefined>;
}

export interface Walk {
  readonly tenant: Tenant;
  readonly endpoint: Endpoint;
  readonly afterId: string;
  readonly beforeId: string;
  /** Deliveries that are newer than this id are the call's own. */
  readonly startId: string;
  readonly includeMissed: boolean;
}

function isFiltered({ origin, type }: PastEvent): boolean {
  return origin === "reported" && !/^(credit|waybill)\./.test(type);
}

/** What to send of an event, if anything. One that had a delivery keeps that one's body. */
async function choose(
  { database, filteredData }: WalkParts,
  { tenant, endpoint }: Walk,
  past: PastEvent,
): Promise<Omit<Repeat, "standing"> | undefined> {
  if (past.sentVariant !== null) return { event: { ...past, variant: past.sentVariant } };
  if (!isFiltered(past)) return { event: { ...past, variant: 0 } };
  const stored = await readEvent(database, tenant.ref, past.id);
  const data = stored && (await filteredData(tenant.id, endpoint, stored));
  if (!data) return undefined;
  if (data === stored.data) return { event: { ...past, variant: 0 } };
  return { event: { ...past, variant: past.lastVariant + 1 }, newData: data };
}

/** Recovers the tenant's next events, oldest first. Gives where to go on, unless that was all. */
export async function walkOn(
  parts: WalkParts,
  walk: Walk,
): Promise<{ count: number; lastId: string | undefined }> {
  const { tenant, endpoint, includeMissed } = walk;
  const key = { tenantRef: tenant.ref, endpointRef: endpoint.row.ref };
  const page = await readPastEvents(parts.database, key, walk, EVENTS_PER_STEP);
  const wanted = page.filter(
    ({ sentVariant, type }) =>
      sentVariant !== null || (includeMissed && endpoint.subscribesTo(type)),
  );
  const standings = await readStandings(
    parts.database,
    wanted.map(({ id, sentVariant }) => ({ ...key, eventId: id, variant: sentVariant ?? 0 })),
    walk.startId,
  );

  const repeats: Repeat[] = [];
  let lastId = page[EVENTS_PER_STEP - 1]?.id;
  let bytes = 0;
  for (const past of wanted) {
    const standing = standings.get(past.id);
    const choice = isLost(standing) ? await choose(parts, walk, past) : undefined;
    if (!standing || !choice) continue;
    repeats.push({ ...choice, standing });
    bytes += choice.newData?.length ?? 0;
    if (bytes < BYTES_PER_STEP) continue;
    lastId = past.id;
    break;
  }
  await repeat(parts, tenant, endpoint, repeats, "recovery");
  return { count: repeats.length, lastId };
}
