import type { Endpoint } from "../directory/endpoint.js";
import type { OperationalEvent } from "../events/operational.js";
import type { Ending } from "./attempt.js";

export function deliveryFailed(
  tenantId: string,
  { row }: Endpoint,
  { delivery, attempt }: Ending,
): OperationalEvent {
  const data = {
    endpoint_id: row.id,
    delivery_id: delivery.id,
    failed_event_id: delivery.eventId,
    failed_event_type: delivery.eventType,
    attempt_count: delivery.attemptCount + 1,
    outcome: attempt.outcome,
    status_code: attempt.statusCode,
  };
  return { type: "waybill.delivery.failed", tenantId, data };
}
