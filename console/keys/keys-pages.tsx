import type { ReactNode } from "react";
import { api } from "../api/client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { KeyManager } from "./key-manager.js";

export function TenantKeysPage(): ReactNode {
  const tenant = useTenantId();
  return (
    <KeyManager
      title="API keys"
      description="For your own code to fetch results and manage webhooks."
      owner={tenant}
      roles={[
        {
          value: "results",
          label: "Results",
          hint: "Fetches results, documents and PDFs. Enough for a receiver.",
        },
        { value: "reader", label: "Reader", hint: "Reads everything, and changes nothing." },
        {
          value: "admin",
          label: "Admin",
          hint: "Manages endpoints, deliveries, keys and settings.",
        },
      ]}
      list={() => api().keys.list(tenant)}
      create={(input) => api().keys.create(tenant, input)}
      revoke={(id) => api().keys.delete(tenant, id)}
    />
  );
}

export function PlatformKeysPage(): ReactNode {
  return (
    <KeyManager
      title="Platform keys"
      description="For your own services. A key set in WAYBILL_OPERATOR_KEY is not listed."
      owner={null}
      roles={[
        {
          value: "reporter",
          label: "Reporter",
          hint: "Publishes events and reports, for any tenant.",
        },
        { value: "metrics", label: "Metrics", hint: "Reads /metrics, and nothing else." },
        { value: "operator", label: "Operator", hint: "May do everything." },
      ]}
      list={() => api().platformKeys.list()}
      create={(input) => api().platformKeys.create(input)}
      revoke={(id) => api().platformKeys.delete(id)}
    />
  );
}
