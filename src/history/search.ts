import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../base/clock.js";
import type { Database } from "../store/database.js";
import { type DeliveryRow, readAttempts } from "../store/deliveries.js";
import { type PayloadRow, readPayloadSizes, readPayloads } from "../store/events.js";
import { type Listing, listPage, type Page } from "./listing.js";
import { BYTES_PER_TURN, dataMatcher, textMatcher } from "./text-match.js";

const SEARCH_MS = 1000;
const DELIVERIES_PER_READ = 200;
const BYTES_PER_ATTEMPT = 1024;

/** Cuts a listing into pages that are each quick to look through. Some may be empty. */
async function* slices(database: Database, listing: Listing): AsyncGenerator<Page> {
  let { beforeId } = listing;
  do {
    const page = await listPage(database, { ...listing, beforeId, limit: DELIVERIES_PER_READ });
    const sizes = await readPayloadSizes(database, page.found);
    let found: DeliveryRow[] = [];
    let bytes = 0;
    for (const row of page.found) {
      if (bytes >= BYTES_PER_TURN) {
        yield { found, stoppedAtId: found.at(-1)?.id };
        await nextTurn();
        [found, bytes] = [[], 0];
      }
      found.push(row);
      bytes += (sizes.get(row.eventId) ?? 0) + BYTES_PER_ATTEMPT * row.attemptCount;
    }
    yield { found, stoppedAtId: page.stoppedAtId };
    beforeId = page.stoppedAtId;
  } while (beforeId);
}

async function matching(
  database: Database,
  rows: DeliveryRow[],
  text: string,
): Promise<DeliveryRow[]> {
  const [matches, dataMatches] = [textMatcher(text), dataMatcher(text)];
  const [payloadOf, attempts] = await Promise.all([
    readPayloads(database, rows),
    readAttempts(database, rows),
  ]);
  const withMatchingAttempt = new Set(
    attempts
      .filter(({ responseBody, errorMessage }) => matches(responseBody) || matches(errorMessage))
      .map(({ deliveryId }) => deliveryId),
  );
  const matchingPayloads = new Set<PayloadRow | undefined>();
  for (const payload of new Set(rows.map(payloadOf))) {
    if (!payload) continue;
    const isNamed = [payload.id, payload.type, payload.resourceId].some(matches);
    if (isNamed || (await dataMatches(payload.data))) matchingPayloads.add(payload);
  }
  return rows.filter(
    (row) =>
      withMatchingAttempt.has(row.id) || matchingPayloads.has(payloadOf(row)) || matches(row.id),
  );
}

/** Looks through deliveries, newest first, until it has a page or its time is up. */
export async function searchDeliveries(
  database: Database,
  clock: Clock,
  { text, ...listing }: Listing & { text: string },
): Promise<Page> {
  const deadline = clock.now() + SEARCH_MS;
  const found: DeliveryRow[] = [];
  for await (const { found: rows, stoppedAtId } of slices(database, listing)) {
    for (const row of await matching(database, rows, text)) {
      if (found.length === listing.limit) return { found, stoppedAtId: found.at(-1)?.id };
      found.push(row);
    }
    if (clock.now() >= deadline) return { found, stoppedAtId };
  }
  return { found };
}
