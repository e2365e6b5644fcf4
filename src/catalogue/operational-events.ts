import { Type } from "@sinclair/typebox";
import { type EventType, eventType, oneOf, orNull } from "./event-type.js";

const ABOUT = { tenant_id: Type.String(), endpoint_id: Type.String() };
const LAST_ATTEMPT = {
  outcome: Type.String({ description: "Of the last attempt, such as `timeout`." }),
  status_code: orNull(Type.Integer()),
};
const FailingSince = Type.String({
  format: "date-time",
  description: "The first failure since the last success.",
});

const endpoint = { tenant_id: "acme", endpoint_id: "accounting" };
const lastAttempt = { outcome: "http_error", status_code: 503 };
const failingSince = "2027-03-04T09:30:00.000Z";

/** Only the operator's own endpoints get these. */
export const OPERATIONAL_EVENTS: readonly EventType[] = [
  eventType(
    "waybill.endpoint.failing",
    "For the operator: an endpoint's deliveries keep failing.",
    Type.Object(
      { ...ABOUT, failing_since: FailingSince, ...LAST_ATTEMPT },
      { title: "EndpointFailing" },
    ),
    { ...endpoint, failing_since: failingSince, ...lastAttempt },
  ),
  eventType(
    "waybill.endpoint.recovered",
    "For the operator: an endpoint that was failing has acknowledged a request.",
    Type.Object({ ...ABOUT, failing_since: FailingSince }, { title: "EndpointRecovered" }),
    { ...endpoint, failing_since: failingSince },
  ),
  eventType(
    "waybill.endpoint.disabled",
    "For the operator: Waybill disabled an endpoint.",
    Type.Object(
      {
        ...ABOUT,
        reason: oneOf(["failing", "gone"], {
          description: "It failed for too long, or it answered 410.",
        }),
      },
      { title: "EndpointDisabled" },
    ),
    { ...endpoint, reason: "failing" },
  ),
  eventType(
    "waybill.delivery.failed",
    "For the operator: a delivery, other than a test, has failed and gets no more attempts.",
    Type.Object(
      {
        ...ABOUT,
        delivery_id: Type.String(),
        failed_event_id: Type.String(),
        failed_event_type: Type.String(),
        attempt_count: Type.Integer(),
        ...LAST_ATTEMPT,
      },
      { title: "DeliveryFailed" },
    ),
    {
      ...endpoint,
      delivery_id: "01a42b6e-5c41-7000-8001-5f0e2a9c7d13",
      failed_event_id: "01a42b6e-5c41-7000-8000-b81d44c0e6a2",
      failed_event_type: "task.completed",
      attempt_count: 10,
      ...lastAttempt,
    },
  ),
  eventType(
    "waybill.outbox.rejected",
    "For the operator: an event from `waybill.publish` was refused after its commit, and is kept as rejected.",
    Type.Object(
      {
        tenant_id: Type.String(),
        rejected_event_id: Type.String(),
        rejected_event_type: Type.String(),
        code: Type.String({ description: "The error's code, such as `schema_violation`." }),
      },
      { title: "OutboxRejected" },
    ),
    {
      tenant_id: "acme",
      rejected_event_id: "01a42b6e-5c41-7000-8000-b81d44c0e6a2",
      rejected_event_type: "invoice.paid",
      code: "schema_violation",
    },
  ),
];
