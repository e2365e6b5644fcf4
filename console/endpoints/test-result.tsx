import { type ReactNode, useEffect } from "react";
import type { Endpoint } from "waybill/client";
import { refreshInBackground } from "../api/query-client.js";
import { DeliveryLink } from "../deliveries/delivery-link.js";
import { explainFailure } from "../deliveries/explain-failure.js";
import { useDelivery } from "../deliveries/use-delivery.js";
import { counted, formatMilliseconds } from "../text/format.js";
import { Callout } from "../ui/callout.js";
import { LoadFailure } from "../ui/loaded.js";

/** Follows a test to its end. Only the receiver's own answer counts as success. */
export function TestResult({ id, endpoint }: { id: string; endpoint: Endpoint }): ReactNode {
  const { data: delivery, error, refetch } = useDelivery(id);
  const isFinished = delivery !== undefined && delivery.status !== "pending";
  useEffect(() => {
    if (isFinished) refreshInBackground();
  }, [isFinished]);

  if (error) return <LoadFailure error={error} onRetry={() => refetch()} />;
  if (!isFinished) {
    return (
      <Callout tone="neutral" title="Waiting for your receiver…">
        It has {counted(endpoint.timeout_seconds, "second")} to{" "}
        {endpoint.url === null ? "fetch the test" : "answer"}.
      </Callout>
    );
  }

  const attempt = delivery.attempts.at(-1);
  const details = (
    <DeliveryLink id={id} className="button">
      View details
    </DeliveryLink>
  );
  if (!attempt) return <Callout tone="warn" title="The test was never sent" action={details} />;
  if (attempt.outcome === "succeeded") {
    return (
      <Callout tone="good" title="The test was delivered" action={details}>
        Your receiver answered {attempt.status_code} in {formatMilliseconds(attempt.duration_ms)}. A
        test ignores subscriptions and filters, so check a real event too.
      </Callout>
    );
  }
  const { cause, remedy } = explainFailure(attempt, endpoint);
  return (
    <Callout tone="bad" title={`The test failed. ${cause}`} action={details}>
      {remedy}
    </Callout>
  );
}
