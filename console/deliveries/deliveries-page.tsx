import { useSearch } from "@tanstack/react-router";
import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useEndpoints } from "../api/queries.js";
import { canManage } from "../session/state.js";
import { Page } from "../shell/page.js";
import { Button } from "../ui/button.js";
import { DeliveryBrowser } from "./delivery-browser.js";
import { RecoverDialog } from "./recover-dialog.js";

export function DeliveriesPage(): ReactNode {
  const filters = useSearch({ from: "/tenants/$tenant/deliveries" });
  const hasEnabledEndpoint = useEndpoints().data?.some(({ enabled }) => enabled);
  const [isRecovering, setRecovering] = useState(false);
  const recover = canManage() && hasEnabledEndpoint && (
    <Button icon={History} onClick={() => setRecovering(true)}>
      Recover a period
    </Button>
  );
  return (
    <Page
      title="Deliveries"
      description="Every event sent to your endpoints, with each attempt and answer."
      actions={recover}
    >
      <DeliveryBrowser filters={filters} />
      {isRecovering && (
        <RecoverDialog endpointId={filters.endpoint} onClose={() => setRecovering(false)} />
      )}
    </Page>
  );
}
