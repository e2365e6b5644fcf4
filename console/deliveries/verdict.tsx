import type { ReactNode } from "react";
import type { DeliveryDetail, Endpoint } from "waybill/client";
import { Callout } from "../ui/callout.js";
import { explainFailure } from "./explain-failure.js";

interface VerdictProps {
  delivery: DeliveryDetail;
  endpoint: Endpoint | undefined;
}

function awaited(endpoint: Endpoint | undefined): string {
  if (endpoint?.url === null) return "Waiting for your receiver to fetch it";
  if (endpoint?.circuit === "open") return "Held until the endpoint stops failing";
  if (endpoint?.rate_limit || endpoint?.max_in_flight)
    return "No attempt has finished yet. It may be waiting for the endpoint's limits";
  return "No attempt has finished yet";
}

/** Why a delivery has not succeeded, and what to do. */
export function Verdict({ delivery, endpoint }: VerdictProps): ReactNode {
  const { status, attempts } = delivery;
  if (status === "succeeded") return null;
  if (status === "cancelled") {
    return (
      <Callout tone="neutral" title="This delivery was cancelled">
        Its endpoint was disabled, deleted or changed while it was waiting.
      </Callout>
    );
  }
  if (status === "pending" && delivery.next_attempt_at === null && endpoint?.ordered) {
    return (
      <Callout tone="info" title="Waiting for an earlier event">
        This endpoint gets each resource's events in order. This one goes when the one before it has
        succeeded or finally failed.
      </Callout>
    );
  }
  const last = attempts.at(-1);
  if (!last) return <Callout tone="info" title={awaited(endpoint)} />;
  const { cause, remedy } = explainFailure(last, endpoint);
  const isFinal = status === "failed";
  return (
    <Callout tone={isFinal ? "bad" : "warn"} title={cause}>
      {remedy} {isFinal ? "This delivery will not be retried by itself." : "It will be retried."}
    </Callout>
  );
}
