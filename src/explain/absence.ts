import { createdAt } from "../base/ids.js";
import type { EndpointFilters, EndpointSettings } from "../directory/endpoint.js";
import { Subscription } from "../directory/subscription.js";
import type { EventFacts } from "../store/documents/caused-events.js";
import type { KnownEndpoint, PastEndpoint } from "../store/endpoint-history.js";

export const ABSENCE_REASONS = [
  "disabled",
  "not_subscribed",
  "filtered_out",
  "made_later",
  "unknown",
] as const;

/** Why an endpoint got no delivery of an event. */
export interface Absence {
  readonly reason: (typeof ABSENCE_REASONS)[number];
  readonly message: string;
}

const DISABLING_CAUSES: Readonly<Record<string, string>> = {
  gone: ", because its server had answered 410",
  failing: ", because no delivery to it had succeeded for too long",
};

const MADE_LATER: Absence = {
  reason: "made_later",
  message: "The endpoint was made after this event. It gets only the events that come after it.",
};

const UNKNOWN: Absence = {
  reason: "unknown",
  message: "There is no delivery, and the record of the endpoint's past settings does not say why.",
};

function describeFilters({
  ingest_sources = [],
  template_group_ids = [],
}: EndpointFilters): string {
  const lists = [
    ["source", ingest_sources],
    ["template group", template_group_ids],
  ] as const;
  return lists
    .filter(([, chosen]) => chosen.length > 0)
    .map(([name, chosen]) => `the ${name} ${chosen.join(" or ")}`)
    .join(", and ");
}

/** `past` is the endpoint as the event found it, if its history reaches that far. */
export function explainAbsence(
  event: EventFacts,
  endpoint: KnownEndpoint,
  past: PastEndpoint | undefined,
): Absence {
  if (!past) {
    const isLater = endpoint.hasWholeHistory || endpoint.createdAt > createdAt(event.id);
    return isLater ? MADE_LATER : UNKNOWN;
  }
  if (past.disabledReason !== null) {
    const cause = DISABLING_CAUSES[past.disabledReason] ?? "";
    return { reason: "disabled", message: `The endpoint was disabled at the time${cause}.` };
  }
  const { eventTypes, filters }: EndpointSettings = JSON.parse(past.settings);
  if (!new Subscription(eventTypes).includes(event.type)) {
    const message = `At the time, the endpoint subscribed to ${eventTypes.join(", ")}, and not to ${event.type}.`;
    return { reason: "not_subscribed", message };
  }
  const wanted = describeFilters(filters);
  if (event.origin !== "reported" || !wanted) return UNKNOWN;
  const message = `At the time, the endpoint's filters asked for ${wanted}. This event did not match.`;
  return { reason: "filtered_out", message };
}
