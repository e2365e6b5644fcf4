import { setImmediate as nextTurn } from "node:timers/promises";
import type { Clock } from "../base/clock.js";
import type { Database } from "../store/database.js";
import {
  type DeliveryFilter,
  type DeliveryRow,
  listDeliveries,
  readAttempts,
} from "../store/deliveries.js";
import { type PayloadRow, readPayloadSizes, readPayloads } from "../store/events.js";
import { BYTES_PER_TURN, dataMatcher, textMatcher } from "./text-match.js";

const SEARCH_MS = 1000;
const DELIVERIES_PER_READ = 200;
const BYTES_PER_ATTEMPT = 1024;

export interface Search {
  tenantRef: number;
  filter: DeliveryFilter;
  text: string;
  beforeId: string | undefined;
  limit: number;
}

export interface SearchResult {
  found: DeliveryRow[];
  /** The last delivery that was looked at, unless the search reached the end of history. */
  stoppedAtId?: string;
}

async function* slices(database: Database, search: Search): AsyncGenerator<DeliveryRow[]> {
  const { tenantRef, filter } = search;
  let { beforeId } = search;
  do {
    const rows = await listDeliveries(database, tenantRef, filter, beforeId, DELIVERIES_PER_READ);
    const sizes = await readPayloadSizes(database, rows);
    let slice: DeliveryRow[] = [];
    let bytes = 0;
    for (const row of rows) {
      slice.push(row);
      bytes += (sizes.get(row.eventId) ?? 0) + BYTES_PER_ATTEMPT * row.attemptCount;
      if (bytes < BYTES_PER_TURN && row !== rows.at(-1)) continue;
      yield slice;
      await nextTurn();
      slice = [];
      bytes = 0;
    }
    beforeId = rows[DELIVERIES_PER_READ - 1]?.id;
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
  search: Search,
): Promise<SearchResult> {
  const deadline = clock.now() + SEARCH_MS;
  const found: DeliveryRow[] = [];
  let lastId: string | undefined;
  for await (const slice of slices(database, search)) {
    if (lastId && clock.now() >= deadline) return { found, stoppedAtId: lastId };
    for (const row of await matching(database, slice, search.text)) {
      if (found.length === search.limit) return { found, stoppedAtId: found.at(-1)?.id };
      found.push(row);
    }
    lastId = slice.at(-1)?.id;
  }
  return { found };
}
