import { Type } from "@sinclair/typebox";
import { OUTCOMES } from "../../egress/outcome.js";
import { DELIVERY_STATUSES } from "../../store/deliveries.js";
import { PAGE_QUERY, Page, PERIOD_QUERY, PlatformId, Time, Uuid } from "./common.js";
import { EventType } from "./events.js";
import { Closed, Nullable, OneOf } from "./keywords.js";

const Status = OneOf(DELIVERY_STATUSES);

export const DeliveryQuery = Closed({
  endpoint_id: Type.Optional(PlatformId),
  event_id: Type.Optional(Uuid),
  event_type: Type.Optional(EventType),
  status: Type.Optional(Status),
  q: Type.Optional(
    Type.String({
      maxLength: 1024,
      description: "Text to find, in any letter case, in ids, payloads, answers and errors.",
    }),
  ),
  ...PERIOD_QUERY,
  ...PAGE_QUERY,
});

export const DeliveryAnswer = Closed(
  {
    id: Uuid,
    event_id: Uuid,
    event_type: EventType,
    endpoint_id: PlatformId,
    kind: OneOf(["first", "redelivery", "recovery", "test"]),
    status: Status,
    attempt_count: Type.Integer(),
    last_status_code: Nullable(Type.Integer()),
    next_attempt_at: Nullable(Time),
    created_at: Time,
    finished_at: Nullable(Time),
  },
  { title: "Delivery" },
);

export const DeliveryPage = Closed({
  ...Page(DeliveryAnswer).properties,
  searched_until: Type.Optional(
    Nullable(Time, {
      description:
        "With `q`, or on a page that was cut short: how far back it has looked, or null if it reached the end.",
    }),
  ),
});

export const AttemptAnswer = Closed(
  {
    id: Uuid,
    number: Type.Integer({ minimum: 1 }),
    outcome: OneOf(OUTCOMES),
    status_code: Nullable(Type.Integer()),
    error_message: Nullable(Type.String()),
    response_body: Nullable(Type.String(), { description: "The first 4 KiB, secrets redacted." }),
    duration_ms: Type.Integer(),
    started_at: Time,
  },
  { title: "Attempt" },
);

export const DeliveryDetail = Closed(
  {
    ...DeliveryAnswer.properties,
    request_body: Type.String({ description: "Exactly what is signed and sent." }),
    attempts: Type.Array(AttemptAnswer, { description: "Oldest first." }),
  },
  { title: "DeliveryDetail" },
);
