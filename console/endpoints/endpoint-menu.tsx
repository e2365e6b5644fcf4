import { useNavigate } from "@tanstack/react-router";
import { Ellipsis, FlaskConical, History, Pause, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Endpoint } from "waybill/client";
import { api } from "../api/client.js";
import { changing } from "../api/query-client.js";
import { RecoverDialog } from "../deliveries/recover-dialog.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { IconButton } from "../ui/button.js";
import { FormDialog } from "../ui/form-dialog.js";
import { Menu } from "../ui/menu.js";
import { notify } from "../ui/toasts.js";
import { endpointName } from "./naming.js";
import { PendingWarning } from "./pending-warning.js";
import { SampleDialog } from "./sample-dialog.js";

export function EndpointMenu({
  endpoint,
  onSample,
}: {
  endpoint: Endpoint;
  onSample(type: string): void;
}): ReactNode {
  const tenant = useTenantId();
  const navigate = useNavigate();
  const [dialog, setDialog] = useState<"sample" | "recover" | "disable" | "delete">();
  const close = (): void => setDialog(undefined);

  async function disable(): Promise<void> {
    await changing(api().endpoints.update(tenant, endpoint.id, { enabled: false }));
    close();
    notify("Endpoint disabled");
  }

  async function remove(): Promise<void> {
    await api().endpoints.delete(tenant, endpoint.id);
    await changing(navigate({ to: "/tenants/$tenant/endpoints", params: { tenant } }));
    notify("Endpoint deleted");
  }

  return (
    <>
      <Menu
        trigger={<IconButton variant="plain" label="More actions" icon={Ellipsis} />}
        items={[
          endpoint.enabled && {
            label: "Send a sample event…",
            icon: FlaskConical,
            onSelect: () => setDialog("sample"),
          },
          endpoint.enabled && {
            label: "Recover a period…",
            icon: History,
            onSelect: () => setDialog("recover"),
          },
          endpoint.enabled && {
            label: "Disable…",
            icon: Pause,
            onSelect: () => setDialog("disable"),
          },
          {
            label: "Delete…",
            icon: Trash2,
            isDangerous: true,
            onSelect: () => setDialog("delete"),
          },
        ]}
      />
      {dialog === "sample" && (
        <SampleDialog endpoint={endpoint} onSend={onSample} onClose={close} />
      )}
      {dialog === "recover" && <RecoverDialog endpointId={endpoint.id} onClose={close} />}
      {dialog === "disable" && (
        <FormDialog
          title="Disable this endpoint?"
          verb="Disable"
          isDangerous
          onSubmit={disable}
          onClose={close}
        >
          <p>
            It gets no events while it is disabled, and enabling it does not send them by itself.
          </p>
          <PendingWarning endpointId={endpoint.id}>
            Once it is enabled again, you can recover those, and the events that it missed.
          </PendingWarning>
        </FormDialog>
      )}
      {dialog === "delete" && (
        <FormDialog
          title="Delete this endpoint?"
          verb="Delete"
          isDangerous
          onSubmit={remove}
          onClose={close}
        >
          <p>
            <strong>{endpointName(endpoint)}</strong> and its secret will be gone for good. To stop
            it for a while, disable it instead.
          </p>
          <PendingWarning endpointId={endpoint.id}>
            They cannot be redelivered afterwards.
          </PendingWarning>
        </FormDialog>
      )}
    </>
  );
}
