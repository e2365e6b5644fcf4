import { Type } from "@sinclair/typebox";
import { INGEST_SOURCES } from "../../catalogue/task-events.js";
import {
  DescribedTime,
  Name,
  PERIOD_QUERY,
  PlatformId,
  TemplateGroups,
  Time,
  Uuid,
} from "./common.js";
import { Closed, EXPECTED, Flag, Maybe, NOT_HERE, Nullable, OneOf } from "./keywords.js";

const EventTypes = Type.Array(
  Type.String({
    maxLength: 256,
    pattern: "^([\\w-]+\\.)*([\\w-]+|\\*)$",
    [EXPECTED]: "an event type such as task.completed, or a pattern such as task.* or *",
  }),
  { minItems: 1, maxItems: 256, [EXPECTED]: "a list of 1 to 256 event types or patterns" },
);

const Filters = Closed(
  {
    ingest_sources: Type.Optional(Type.Array(OneOf(INGEST_SOURCES), { maxItems: 100 })),
    template_group_ids: Type.Optional(TemplateGroups),
  },
  { description: "Narrows events about tasks and documents. An empty list means all." },
);

const Headers = Type.Unsafe<Record<string, string>>(
  Type.Object(
    {},
    {
      additionalProperties: Type.String({ [EXPECTED]: "a string" }),
      maxProperties: 10,
      description: "Sent with every request. Answers show each value as a mask.",
      [EXPECTED]: "an object of at most 10 headers",
    },
  ),
);

const RetrySchedule = Type.Array(
  Type.Number({ minimum: 0.1, maximum: 604_800, [EXPECTED]: "from 0.1 to 604800 seconds" }),
  {
    maxItems: 20,
    description: "The waits between attempts, in seconds.",
    [EXPECTED]: "a list of at most 20 waits, in seconds",
  },
);

const TimeoutSeconds = Type.Number({ minimum: 1, maximum: 60, [EXPECTED]: "from 1 to 60 seconds" });

const IN_FLIGHT = { [EXPECTED]: "a whole number from 1 to 10000, or null for no cap" };
const MaxInFlight = Nullable(Type.Integer({ minimum: 1, maximum: 10_000, ...IN_FLIGHT }), {
  description: "The most requests that may be open at once, over all nodes.",
  ...IN_FLIGHT,
});

const RATE = { [EXPECTED]: "from 0.001 to 100000 requests a second, or null for no limit" };
const RateLimit = Nullable(Type.Number({ minimum: 0.001, maximum: 100_000, ...RATE }), {
  description: "The most requests a second, over all nodes.",
  ...RATE,
});

const Ordered = Flag(
  "Delivers the events of each `resource_id` one at a time, in the order accepted.",
);

const KeyVersion = Type.Integer({
  minimum: 1,
  maximum: 2 ** 31 - 1,
  [EXPECTED]: "a whole number from 1",
});

const URL_OR_NULL = { [EXPECTED]: "the receiver's URL, or null for a pull endpoint" };
const Url = Nullable(Type.String(URL_OR_NULL), {
  description: "Null for a pull endpoint, whose requests are fetched. That is fixed at creation.",
  ...URL_OR_NULL,
});

const Secret = Type.String({ description: "In the form of the endpoint's profile." });
const PROFILES_OWN = { description: "Null leaves it to the profile." };

const SETTINGS = {
  name: Maybe(Name),
  profile: Type.Optional(Type.String({ description: "Fixed at creation.", default: "standard" })),
  event_types: Type.Optional(EventTypes),
  filters: Type.Optional(Filters),
  headers: Type.Optional(Headers),
  enabled: Type.Optional(Type.Boolean()),
  retry_schedule: Maybe(RetrySchedule, PROFILES_OWN),
  timeout_seconds: Maybe(TimeoutSeconds, PROFILES_OWN),
  max_in_flight: Type.Optional(MaxInFlight),
  rate_limit: Type.Optional(RateLimit),
  ordered: Type.Optional(Ordered),
};

export const EndpointInput = Closed(
  {
    url: Url,
    ...SETTINGS,
    secret: Maybe(Secret, { description: "Generated if left out. Null means unsigned delivery." }),
  },
  { [NOT_HERE]: { id: "To choose the id, use PUT .../endpoints/{id}." } },
);

export const EndpointImport = Closed({
  ...EndpointInput.properties,
  key_version: Type.Optional(KeyVersion),
});

export const EndpointPatch = Closed(
  { url: Type.Optional(Url), ...SETTINGS },
  { [NOT_HERE]: { secret: "To change the secret, use POST .../rotate-secret." } },
);

export const EndpointAnswer = Closed(
  {
    id: PlatformId,
    url: Url,
    name: Nullable(Name),
    profile: Type.String(),
    event_types: EventTypes,
    filters: Filters,
    headers: Headers,
    enabled: Type.Boolean(),
    disabled_reason: Nullable(Type.String(), {
      description:
        "`requested`, `gone` after the receiver answered 410, or `failing` after days with no success.",
    }),
    circuit: OneOf(["closed", "open", "recovering"]),
    failing_since: Nullable(Time, {
      description: "When the trouble began that has been announced. The next success clears it.",
    }),
    retry_schedule: RetrySchedule,
    timeout_seconds: TimeoutSeconds,
    max_in_flight: MaxInFlight,
    rate_limit: RateLimit,
    ordered: Ordered,
    secret_set_at: Nullable(Time, { description: "Null for unsigned delivery." }),
    key_version: KeyVersion,
    created_at: Time,
    updated_at: Time,
  },
  { title: "Endpoint" },
);

export const NewEndpointAnswer = Closed(
  {
    ...EndpointAnswer.properties,
    secret: Nullable(Secret, { description: "Shown only this once." }),
  },
  { title: "NewEndpoint" },
);

export const RotationInput = Closed({
  secret: Type.Optional(Secret),
  overlap_seconds: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 31_536_000,
      description: "How long the old secret still signs too, where the profile allows it.",
      [EXPECTED]: "from 0 to 31536000 seconds",
    }),
  ),
});

export const RotationAnswer = Closed({ secret: Secret, key_version: KeyVersion });

export const TestInput = Closed({
  event_type: Type.Optional(
    Type.String({
      maxLength: 256,
      description: "Sends this type's example from the catalogue, with `test: true` in its data.",
    }),
  ),
});

export const TestAnswer = Closed({ delivery_id: Uuid });

export const RecoveryInput = Closed({
  since: DescribedTime("Events created at or after this time."),
  until: PERIOD_QUERY.until,
  include_missed: Type.Optional(
    Flag("Also sends the events that match the endpoint now, but got no delivery to it."),
  ),
});

export const RecoveryAnswer = Closed({ deliveries: Type.Integer() });
