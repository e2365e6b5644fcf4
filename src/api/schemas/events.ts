import { Type } from "@sinclair/typebox";
import { Label, PAGE_QUERY, PERIOD_QUERY, PlatformId, Time, Uuid } from "./common.js";
import {
  CAPACITY,
  Closed,
  EXPECTED,
  Maybe,
  NOT_HERE,
  Nullable,
  RawObject,
  Text,
} from "./keywords.js";

export const EventType = Type.String({
  maxLength: 256,
  pattern: "^[\\w-]+(\\.[\\w-]+)*$",
  examples: ["invoice.extracted"],
  [EXPECTED]: "dot-separated words of letters, digits, _ and -, such as invoice.paid",
});

const Data = RawObject("Reaches the receiver exactly as it is written. At most 4 MiB.");

export const EventInput = Closed(
  { type: EventType, data: Data, resource_id: Maybe(Label) },
  { [NOT_HERE]: { idempotency_key: "Send it as the Idempotency-Key header." } },
);

export const BatchInput = Closed({
  events: Type.Array(
    Closed({
      tenant: PlatformId,
      ...EventInput.properties,
      idempotency_key: Maybe(Label),
    }),
    { maxItems: 1000, [CAPACITY]: "1,000 events" },
  ),
});

export const AcceptedAnswer = Closed(
  { id: Uuid, deliveries: Type.Integer({ description: "How many endpoints it goes to." }) },
  { title: "AcceptedEvent" },
);

export const BatchAnswer = Closed({ data: Type.Array(AcceptedAnswer) });

export const EventQuery = Closed({
  type: Type.Optional(EventType),
  resource_id: Type.Optional(Label),
  ...PERIOD_QUERY,
  ...PAGE_QUERY,
});

export const EventAnswer = Closed(
  {
    id: Uuid,
    type: EventType,
    resource_id: Nullable(Label),
    idempotency_key: Nullable(Label),
    deliveries: AcceptedAnswer.properties.deliveries,
    created_at: Time,
    data: RawObject("Exactly as it was written.", Number.POSITIVE_INFINITY),
  },
  { title: "Event" },
);

export const RejectedEventQuery = Closed({
  tenant: Type.Optional(PlatformId),
  type: Type.Optional(EventType),
  ...PAGE_QUERY,
});

export const RejectedEventAnswer = Closed(
  {
    id: Uuid,
    tenant: Type.String(),
    type: EventType,
    resource_id: Nullable(Label),
    idempotency_key: Nullable(Label),
    created_at: Time,
    error: Closed({ code: Type.String(), message: Type.String() }),
    data: EventAnswer.properties.data,
  },
  { title: "RejectedEvent" },
);

export const EventTypeInput = Closed(
  {
    description: Text(4096),
    example: RawObject("An event's data, which tests send. It must pass the schema."),
    schema: Maybe(RawObject("A JSON Schema that every publish's data must pass.")),
  },
  { [NOT_HERE]: { name: "The name goes in the path. Leave it out." } },
);

export const EventTypeAnswer = Closed(
  {
    name: EventType,
    built_in: Type.Boolean(),
    description: Type.String(),
    schema: Nullable(Type.Unsafe<object>(Type.Object({})), {
      description: "The JSON Schema of its data.",
    }),
    example: Type.Unsafe<object>(Type.Object({})),
  },
  { title: "EventType" },
);
