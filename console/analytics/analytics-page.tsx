import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { EndpointSelect } from "../endpoints/endpoint-select.js";
import { Page } from "../shell/page.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Activity, PeriodPicker } from "./activity.js";

export function AnalyticsPage(): ReactNode {
  const { period, endpoint } = useSearch({ from: "/tenants/$tenant/analytics" });
  const update = useSearchUpdate();
  const filters = (
    <>
      <EndpointSelect value={endpoint} onChange={(id) => update({ endpoint: id })} />
      <PeriodPicker period={period} />
    </>
  );
  return (
    <Page
      title="Analytics"
      description="How much was sent, and how your receivers answered."
      actions={filters}
    >
      <Activity period={period} endpointId={endpoint} />
    </Page>
  );
}
