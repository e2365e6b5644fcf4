import { Type } from "@sinclair/typebox";
import { ABSENCE_REASONS } from "../../explain/absence.js";
import { FINDING_REASONS } from "../../explain/findings.js";
import { Name, PAGE_QUERY, PlatformId, Time, Uuid } from "./common.js";
import { DeliveryAnswer } from "./deliveries.js";
import { EventType } from "./events.js";
import { Closed, Nullable, OneOf } from "./keywords.js";

const Kind = OneOf(["task", "document", "event"]);
const Message = Type.String({ description: "The same in plain words." });

/** The query of `GET /tenants/{tenant}/explanations/{id}`. `limit` and `cursor` page its events. */
export const ExplanationQuery = Closed({ kind: Type.Optional(Kind), ...PAGE_QUERY });

export const TimelineEntry = Closed(
  {
    at: Time,
    kind: OneOf(["reported", "repeated_report", "imported_silently", "published"]),
    status: Nullable(Type.String(), { description: "The task's or document's, afterwards." }),
    run: Nullable(Type.Integer()),
    count: Type.Integer({ description: "How many such reports came. `at` is the first's time." }),
    message: Message,
  },
  { title: "TimelineEntry" },
);

export const EndpointVerdict = Closed(
  {
    endpoint_id: PlatformId,
    endpoint_name: Nullable(Name),
    endpoint_url: Nullable(Type.String()),
    delivery: Nullable(DeliveryAnswer, { description: "The newest, if there is any." }),
    reason: Nullable(OneOf(ABSENCE_REASONS), {
      description: "Why there is no delivery, by the endpoint's settings at the time.",
    }),
    message: Message,
  },
  { title: "EndpointVerdict" },
);

export const ExplainedEvent = Closed(
  { id: Uuid, type: EventType, created_at: Time, endpoints: Type.Array(EndpointVerdict) },
  { title: "ExplainedEvent" },
);

const Finding = Closed(
  {
    reason: OneOf(FINDING_REASONS),
    message: Message,
  },
  { title: "Finding" },
);

/** The answer of `GET /tenants/{tenant}/explanations/{id}`. An id that names nothing gets 404. */
export const ExplanationAnswer = Closed(
  {
    id: PlatformId,
    kind: Kind,
    other_kinds: Type.Array(Kind, { description: "What else has this id. Ask with `kind`." }),
    status: Nullable(Type.String(), { description: "A task's or document's, now." }),
    findings: Type.Array(Finding, {
      description: "Why an expected event may be missing for every endpoint.",
    }),
    timeline: Type.Array(TimelineEntry, { description: "Oldest first." }),
    events: Type.Array(ExplainedEvent, { description: "Newest first." }),
    next_cursor: Nullable(Type.String()),
  },
  { title: "Explanation" },
);
