import { type Static, Type } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { notFound } from "../../base/refusal.js";
import { REPEATED_EVENTS_HEADER } from "../../base/repeated-events.js";
import { MIB } from "../../base/sizes.js";
import type { Accepted, EventDraft } from "../../events/draft.js";
import { publishedEvent } from "../../events/publishing.js";
import { RawJson } from "../../json/raw-json.js";
import {
  type EventRow,
  type EventSummary,
  listEvents,
  readEvent,
  readPayloads,
} from "../../store/events.js";
import { firstThatFit, Pager } from "../paging.js";
import { READERS, REPORTERS, type Route, route } from "../route.js";
import { Page, Uuid } from "../schemas/common.js";
import {
  AcceptedAnswer,
  BatchAnswer,
  BatchInput,
  EventAnswer,
  EventInput,
  EventQuery,
} from "../schemas/events.js";
import { parsePeriod } from "../times.js";

const ALL = "/tenants/{tenant}/events";

function showEvent(event: Omit<EventRow, "data">, data: Buffer): Static<typeof EventAnswer> {
  return {
    id: event.id,
    type: event.type,
    resource_id: event.resourceId,
    idempotency_key: event.idempotencyKey,
    deliveries: event.deliveryCount,
    created_at: isoTime(createdAt(event.id)),
    data: new RawJson(data),
  };
}

const REPEAT_HEADERS = {
  [REPEATED_EVENTS_HEADER]: Type.Integer({
    description: "How many of the events repeated an earlier one. Absent if none did.",
  }),
};

function repeatHeaders(
  events: readonly EventDraft[],
  answers: readonly Accepted[],
): Record<string, number> | undefined {
  const count = answers.reduce((sum, { id }, at) => sum + (id === events[at]?.id ? 0 : 1), 0);
  return count === 0 ? undefined : { [REPEATED_EVENTS_HEADER]: count };
}

export const eventRoutes: Route[] = [
  route({
    name: "publishEvent",
    method: "POST",
    path: ALL,
    summary: "Publish an event",
    description: "The answer comes once the event and its deliveries are flushed to disk.",
    roles: REPORTERS,
    body: EventInput,
    maxBodyBytes: 4 * MIB + 64 * 1024,
    takesIdempotencyKey: true,
    answers: { 202: AcceptedAnswer },
    answerHeaders: REPEAT_HEADERS,
    async handle({ params, body, idempotencyKey }, { intake, ids, catalogue }) {
      const types = catalogue.trusted() ?? (await catalogue.current());
      const events = [publishedEvent(ids.next(), params.tenant, body, idempotencyKey, types)];
      const answers = await intake.submit({ events });
      return { status: 202, body: answers[0], headers: repeatHeaders(events, answers) };
    },
  }),
  route({
    name: "publishBatch",
    method: "POST",
    path: "/events/batch",
    summary: "Publish up to 1,000 events, for any tenants",
    description: "All are accepted, or none. The answers are in the order of the events.",
    roles: REPORTERS,
    body: BatchInput,
    maxBodyBytes: 32 * MIB,
    answers: { 202: BatchAnswer },
    answerHeaders: REPEAT_HEADERS,
    async handle({ body }, { intake, ids, catalogue }) {
      const types = await catalogue.current();
      const events = body.events.map((given, index) =>
        publishedEvent(
          ids.next(),
          given.tenant,
          given,
          given.idempotency_key ?? null,
          types,
          index,
        ),
      );
      const data = await intake.submit({ events });
      return { status: 202, body: { data }, headers: repeatHeaders(events, data) };
    },
  }),
  route({
    name: "listEvents",
    method: "GET",
    path: ALL,
    summary: "List events",
    description: "A page of large events is shorter than `limit`, to keep it within 4 MiB.",
    roles: READERS,
    query: EventQuery,
    answers: { 200: Page(EventAnswer) },
    async handle({ params, query }, { directory, database }) {
      const { ref } = await directory.require(params.tenant);
      const pager = new Pager(`events ${ref}`, query, Uuid);
      const filter = { ...parsePeriod(query), type: query.type, resourceId: query.resource_id };
      const rows = await listEvents(database, ref, filter, pager.position, pager.rowsToRead);
      const shown = firstThatFit(rows.slice(0, pager.limit));
      const keyOf = ({ id }: EventSummary) => ({ tenantRef: ref, eventId: id, variant: 0 });
      const payloadOf = await readPayloads(database, shown.map(keyOf));
      const show = (event: EventSummary): Static<typeof EventAnswer>[] => {
        const payload = payloadOf(keyOf(event));
        return payload ? [showEvent(event, payload.data)] : [];
      };
      const page = pager.page(rows, ({ id }) => id, show, shown.length);
      return { status: 200, body: { ...page, data: page.data.flat() } };
    },
  }),
  route({
    name: "getEvent",
    method: "GET",
    path: `${ALL}/{id}`,
    summary: "Get an event",
    roles: READERS,
    id: Uuid,
    answers: { 200: EventAnswer },
    async handle({ params }, { directory, database }) {
      const { ref } = await directory.require(params.tenant);
      const event = await readEvent(database, ref, params.id);
      if (!event) throw notFound("event", params.id);
      return { status: 200, body: showEvent(event, event.data) };
    },
  }),
];
