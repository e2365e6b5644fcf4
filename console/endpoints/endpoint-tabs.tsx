import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { Activity, PeriodPicker } from "../analytics/activity.js";
import { DeliveryBrowser } from "../deliveries/delivery-browser.js";
import { FetchingCard } from "./fetching-card.js";
import { SettingsCard } from "./settings-card.js";
import { SigningCard } from "./signing-card.js";
import { useEndpointOfPage } from "./with-endpoint.js";

export function EndpointOverview(): ReactNode {
  const found = useEndpointOfPage();
  const { period } = useSearch({ from: "/tenants/$tenant/endpoints/$endpoint/" });
  if (!found) return null;
  return (
    <>
      {found.endpoint.url === null && <FetchingCard endpointId={found.endpoint.id} />}
      <div className="columns">
        <SettingsCard endpoint={found.endpoint} />
        <SigningCard {...found} />
      </div>
      <div className="row spread">
        <h2>Activity</h2>
        <PeriodPicker period={period} />
      </div>
      <Activity period={period} endpointId={found.endpoint.id} />
    </>
  );
}

export function EndpointHistory(): ReactNode {
  const found = useEndpointOfPage();
  const filters = useSearch({ from: "/tenants/$tenant/endpoints/$endpoint/deliveries" });
  return found && <DeliveryBrowser filters={filters} onlyEndpointId={found.endpoint.id} />;
}
