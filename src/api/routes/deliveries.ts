import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import type { Outcome } from "../../egress/outcome.js";
import { attemptId, readDeliveryDetail } from "../../history/delivery-detail.js";
import { listPage } from "../../history/listing.js";
import { searchDeliveries } from "../../history/search.js";
import type { AttemptRow, DeliveryFilter, DeliveryRow } from "../../store/deliveries.js";
import { Pager } from "../paging.js";
import { ADMINS, READERS, type Route, route } from "../route.js";
import { Nothing, Uuid } from "../schemas/common.js";
import {
  type AttemptAnswer,
  DeliveryAnswer,
  DeliveryDetail,
  DeliveryPage,
  DeliveryQuery,
} from "../schemas/deliveries.js";
import { parsePeriod } from "../times.js";

const ALL = "/tenants/{tenant}/deliveries";

export function showDelivery(delivery: DeliveryRow): Static<typeof DeliveryAnswer> {
  const created = createdAt(delivery.id);
  return {
    id: delivery.id,
    event_id: delivery.eventId,
    event_type: delivery.eventType,
    endpoint_id: delivery.endpointId,
    kind: delivery.kind,
    status: delivery.status,
    attempt_count: delivery.attemptCount,
    last_status_code: delivery.lastStatusCode,
    next_attempt_at: delivery.dueAt === null ? null : isoTime(Math.max(delivery.dueAt, created)),
    created_at: isoTime(created),
    finished_at: isoTime(delivery.finishedAt),
  };
}

function showAttempt(attempt: AttemptRow): Static<typeof AttemptAnswer> {
  return {
    id: attemptId(attempt),
    number: attempt.number,
    outcome: attempt.outcome as Outcome,
    status_code: attempt.statusCode,
    error_message: attempt.errorMessage,
    response_body: attempt.responseBody?.toString() ?? (attempt.statusCode === null ? null : ""),
    duration_ms: attempt.durationMs,
    started_at: isoTime(attempt.startedAt),
  };
}

function filterOf(query: Static<typeof DeliveryQuery>): DeliveryFilter {
  return {
    ...parsePeriod(query),
    endpointId: query.endpoint_id,
    eventId: query.event_id?.toLowerCase(),
    eventType: query.event_type,
    status: query.status,
  };
}

export const deliveryRoutes: Route[] = [
  route({
    name: "listDeliveries",
    method: "GET",
    path: ALL,
    summary: "List or search deliveries",
    description:
      "A search looks for about a second, and a filter by endpoint or type through 70,000 deliveries. Such a page may be short or empty, and still have a `next_cursor`.",
    roles: READERS,
    query: DeliveryQuery,
    answers: { 200: DeliveryPage },
    async handle({ params, query }, { directory, database, clock }) {
      const { ref: tenantRef } = await directory.require(params.tenant);
      const pager = new Pager(`deliveries ${tenantRef}`, query, Uuid);
      const { position: beforeId, limit } = pager;
      const filter = filterOf(query);
      const text = query.q?.trim();
      const listing = { tenantRef, filter, beforeId, limit };
      const { found, stoppedAtId } = text
        ? await searchDeliveries(database, clock, { ...listing, text })
        : await listPage(database, listing);
      const isCutShort = stoppedAtId !== undefined && found.length < limit;
      const body: Static<typeof DeliveryPage> = {
        data: found.map(showDelivery),
        next_cursor: stoppedAtId ? pager.cursorAt(stoppedAtId) : null,
      };
      if (text || isCutShort)
        body.searched_until = stoppedAtId ? isoTime(createdAt(stoppedAtId)) : null;
      return { status: 200, body };
    },
  }),
  route({
    name: "getDelivery",
    method: "GET",
    path: `${ALL}/{id}`,
    summary: "Get a delivery, with its request body and attempts",
    roles: READERS,
    id: Uuid,
    answers: { 200: DeliveryDetail },
    async handle({ params }, { directory, database, profiles }) {
      const tenant = await directory.require(params.tenant);
      const detail = await readDeliveryDetail(database, profiles, tenant, params.id);
      const body: Static<typeof DeliveryDetail> = {
        ...showDelivery(detail.delivery),
        request_body: detail.body.toString(),
        attempts: detail.attempts.map(showAttempt),
      };
      return { status: 200, body };
    },
  }),
  route({
    name: "redeliver",
    method: "POST",
    path: `${ALL}/{id}/redeliver`,
    summary: "Send a finished delivery's event again",
    description:
      "Makes a new delivery with the same event id and body, to the endpoint as it is now.",
    roles: ADMINS,
    id: Uuid,
    body: Nothing,
    answers: { 202: DeliveryAnswer },
    async handle({ params }, { redeliveries }) {
      const delivery = await redeliveries.redeliver(params.tenant, params.id);
      return { status: 202, body: showDelivery(delivery) };
    },
  }),
];
