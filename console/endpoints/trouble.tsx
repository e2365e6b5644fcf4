import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Endpoint, EndpointHealth } from "waybill/client";
import { api } from "../api/client.js";
import { messageOf } from "../api/errors.js";
import { changing } from "../api/query-client.js";
import { explainFailure } from "../deliveries/explain-failure.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { counted } from "../text/format.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { Time } from "../ui/time.js";
import { notify } from "../ui/toasts.js";

const WHY_DISABLED: Record<string, string> = {
  gone: ", because your receiver answered 410 Gone",
  failing: ", because its deliveries kept failing",
};

function Disabled({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const tenant = useTenantId();
  const enable = useMutation({
    mutationFn: () => changing(api().endpoints.update(tenant, endpoint.id, { enabled: true })),
    onSuccess: () => notify("Endpoint enabled"),
  });
  const action = canManage() && (
    <Button busy={enable.isPending} onClick={() => enable.mutate()}>
      Enable
    </Button>
  );
  const why = WHY_DISABLED[endpoint.disabled_reason ?? ""] ?? "";
  return (
    <Callout tone="warn" title={`This endpoint is disabled${why}`} action={action}>
      It gets no events. Those that it misses are sent only if you recover them after enabling it.
      {enable.error && <p role="alert">It could not be enabled. {messageOf(enable.error)}</p>}
    </Callout>
  );
}

function Failing({ endpoint, health }: TroubleProps): ReactNode {
  const last = health?.state === "failing" && health.last_attempt;
  const failure = last && explainFailure(last, endpoint);
  const title = failure
    ? `${counted(health.consecutive_failures, "attempt")} in a row failed. ${failure.cause}`
    : "Deliveries to this endpoint are failing";
  if (!failure && !endpoint.failing_since && endpoint.circuit !== "open") return null;
  return (
    <Callout tone="bad" title={title}>
      {failure && <p>{failure.remedy}</p>}
      {endpoint.failing_since && (
        <p>
          Nothing has succeeded since <Time at={endpoint.failing_since} as="minute" />. If that goes
          on, the endpoint may be disabled.
        </p>
      )}
      {endpoint.circuit === "open" && (
        <p>
          Deliveries are held, and spend no attempts. One is tried at least every minute, and the
          rest follow once it or a test succeeds.
        </p>
      )}
    </Callout>
  );
}

interface TroubleProps {
  endpoint: Endpoint;
  health: EndpointHealth | undefined;
}

/** Says why an endpoint is getting nothing, or less than usual, if it is. */
export function Trouble({ endpoint, health }: TroubleProps): ReactNode {
  if (!endpoint.enabled) return <Disabled endpoint={endpoint} />;
  return (
    <>
      <Failing endpoint={endpoint} health={health} />
      {endpoint.circuit === "recovering" && (
        <Callout tone="info" title="This endpoint is catching up">
          The deliveries that were held go a few at a time, and faster with each success.
        </Callout>
      )}
    </>
  );
}
