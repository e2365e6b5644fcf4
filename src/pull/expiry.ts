import type { ChoreDefinition } from "../base/chore.js";
import { SECOND } from "../base/clock.js";
import { createdAt } from "../base/ids.js";
import type { Endpoint } from "../directory/endpoint.js";
import { endpointByRef } from "../directory/tenant.js";
import { resultOf, TIMED_OUT } from "../egress/failure.js";
import { noAnswer } from "../egress/outcome.js";
import { fetchedAt, readFetching, readUnacknowledged } from "../store/pull.js";
import {
  type Backlog,
  type PendingDelivery,
  passClaims,
  readBacklogs,
  readNextInLine,
  UNCLAIMED,
} from "../store/queue.js";
import { whileMore } from "../store/sql.js";
import type { PullParts } from "./parts.js";
import { recordEndings } from "./record.js";

const STEP = 500;
const NOT_ACKNOWLEDGED = resultOf(TIMED_OUT);
const NOT_FETCHED = noAnswer("timeout", "Nobody fetched the request");

/** How long a due delivery waits to be fetched. Without retries, that is one attempt's time. */
function patienceMs({ retrySchedule, timeoutSeconds }: Endpoint, isTest: boolean): number {
  const total = isTest ? 0 : retrySchedule.reduce((sum, wait) => sum + wait, 0);
  return (total || timeoutSeconds) * SECOND;
}

/** Gives whether there may be more. */
async function timeOutSome(parts: PullParts): Promise<boolean> {
  const { database, directory, attempts, clock } = parts;
  const overdue = await readUnacknowledged(database, clock.now(), STEP);
  const byEndpoint = new Map(overdue.map(({ endpointRef, tenantId }) => [endpointRef, tenantId]));
  for (const [ref, tenantId] of byEndpoint) {
    const deliveries = overdue.filter(({ endpointRef }) => endpointRef === ref);
    const tenant = await directory.load(tenantId);
    const endpoint = tenant && endpointByRef(tenant, ref);
    if (!endpoint) {
      // Deleting the endpoint cancelled them. Once unclaimed, they are moved to history.
      await database.commit([passClaims(deliveries, UNCLAIMED)]);
      continue;
    }
    const endings = deliveries.map((delivery) => {
      const times = { startedAt: fetchedAt(delivery), endedAt: delivery.dueAt };
      return attempts.conclude({ endpoint, delivery, ...times }, NOT_ACKNOWLEDGED);
    });
    await recordEndings(parts, tenantId, endpoint, endings);
  }
  return overdue.length === STEP;
}

/** Gives whether there may be more. */
async function failSomeUnfetched(parts: PullParts, backlog: Backlog): Promise<boolean> {
  const { database, directory, attempts, clock } = parts;
  const { tenantId, tenantRef, endpointRef, dueAt } = backlog;
  const tenant = await directory.load(tenantId);
  const endpoint = tenant && endpointByRef(tenant, endpointRef);
  const now = clock.now();
  if (!endpoint || dueAt === null || dueAt + patienceMs(endpoint, false) > now) return false;

  // What only waits for its limits to allow it has not been neglected.
  const lastFetchAt = endpoint.isLimited
    ? (await readFetching(database, endpoint.row)).fetchedAt
    : 0;
  const hasExpired = ({ id, kind, dueAt }: PendingDelivery): boolean =>
    Math.max(dueAt, createdAt(id), lastFetchAt) + patienceMs(endpoint, kind === "test") <= now;
  const waiting = await readNextInLine(database, [{ tenantRef, endpointRef, count: STEP }]);
  const endings = waiting
    .filter(hasExpired)
    .map((delivery) =>
      attempts.conclude({ endpoint, delivery, startedAt: now, isLast: true }, NOT_FETCHED),
    );
  if (endings.length === 0) return false;
  await recordEndings(parts, tenantId, endpoint, endings);
  return waiting.length === STEP;
}

/** Ends the attempts that nobody acknowledged, and the deliveries that nobody fetched. */
export function pullExpiryChore(parts: PullParts): ChoreDefinition {
  return {
    name: "pull expiry",
    everyMs: SECOND,
    restsWhenSlow: true,
    async run(signal) {
      await whileMore(() => timeOutSome(parts), signal);
      const backlogs = (await readBacklogs(parts.database)).filter(({ isPull }) => isPull);
      // Side by side, their tenants are loaded in one read.
      await Promise.all(
        backlogs.map((backlog) => whileMore(() => failSomeUnfetched(parts, backlog), signal)),
      );
    },
  };
}
