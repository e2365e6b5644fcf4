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
import { notify } from "../ui/toasts.js";

const WHY_DISABLED: Record<string, string> = {
  gone: ", because your receiver answered 410 Gone",
  failing: ", because it failed for days",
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

/** Says why an endpoint is getting nothing, if it is not. */
export function Trouble({
  endpoint,
  health,
}: {
  endpoint: Endpoint;
  health: EndpointHealth | undefined;
}): ReactNode {
  if (!endpoint.enabled) return <Disabled endpoint={endpoint} />;
  if (health?.state !== "failing" || !health.last_attempt) return null;
  const { cause, remedy } = explainFailure(health.last_attempt, endpoint);
  return (
    <Callout
      tone="bad"
      title={`${counted(health.consecutive_failures, "attempt")} in a row failed. ${cause}`}
    >
      {remedy}{" "}
      {endpoint.circuit === "open" &&
        "Deliveries are held until a request succeeds, which a test can show at once."}
    </Callout>
  );
}
