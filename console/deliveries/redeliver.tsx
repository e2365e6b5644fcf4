import { useMutation } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { Delivery, Endpoint } from "waybill/client";
import { api } from "../api/client.js";
import { messageOf } from "../api/errors.js";
import { refreshInBackground } from "../api/query-client.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { notify } from "../ui/toasts.js";

interface RedeliverProps {
  delivery: Delivery;
  endpoint: Endpoint | undefined;
  /** Other actions, for the same row. */
  children: ReactNode;
}

/** The button, or why there is none. The drawer then follows the new delivery to its outcome. */
export function Redeliver({ delivery, endpoint, children }: RedeliverProps): ReactNode {
  const tenant = useTenantId();
  const update = useSearchUpdate();
  const redeliver = useMutation({
    mutationFn: () => api().deliveries.redeliver(tenant, delivery.id),
    onSuccess({ id }) {
      update({ delivery: id });
      notify("Sending again. This is the new delivery.");
      refreshInBackground();
    },
  });
  const applies = canManage() && endpoint !== undefined && delivery.status !== "pending";
  const obstacle =
    (delivery.kind === "test" && "To repeat a test, send a new one.") ||
    (!endpoint?.enabled && "Enable the endpoint to redeliver.");

  return (
    <>
      <div className="row">
        {applies && !obstacle && (
          <Button
            variant={delivery.status === "succeeded" ? "plain" : "primary"}
            icon={RotateCw}
            busy={redeliver.isPending}
            onClick={() => redeliver.mutate()}
          >
            Redeliver
          </Button>
        )}
        {children}
        {applies && obstacle && <span className="muted small">{obstacle}</span>}
      </div>
      {redeliver.error && (
        <Callout tone="bad" role="alert" title="It was not redelivered">
          {messageOf(redeliver.error)}
        </Callout>
      )}
    </>
  );
}
