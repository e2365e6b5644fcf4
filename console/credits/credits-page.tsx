import { useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import type { ReactNode } from "react";
import type { CreditCycle } from "waybill/client";
import { api } from "../api/client.js";
import { useListing } from "../api/paging.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Page } from "../shell/page.js";
import { formatCount } from "../text/format.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { Table } from "../ui/table.js";
import { Time } from "../ui/time.js";
import { Balance } from "./balance.js";
import { Warnings } from "./warnings.js";

function EarlierCycles({ cycles }: { cycles: CreditCycle[] }): ReactNode {
  return (
    <Table
      label="Earlier cycles"
      rows={cycles}
      keyOf={(cycle) => cycle.cycle_id}
      columns={[
        { title: "Cycle", folded: "lead", cell: (cycle) => cycle.cycle_id },
        {
          title: "Began",
          folded: "trail",
          cell: (cycle) => <Time at={cycle.created_at} as="date" />,
        },
        {
          title: "Granted",
          align: "end",
          folded: "labelled",
          cell: (cycle) => formatCount(cycle.granted),
        },
        {
          title: "Used",
          align: "end",
          folded: "labelled",
          cell: (cycle) => formatCount(cycle.consumed),
        },
      ]}
    />
  );
}

export function CreditsPage(): ReactNode {
  const tenant = useTenantId();
  const cycles = useListing(["credit cycles", tenant], () =>
    api().credits.listCycles(tenant, { limit: 12 }),
  );
  const settings = useQuery({
    queryKey: ["credit settings", tenant],
    queryFn: () => api().credits.getSettings(tenant),
  });
  const earlier = cycles.data?.slice(1) ?? [];
  return (
    <Page title="Credits" description="What is left, and who hears when it runs low.">
      <Loaded query={cycles}>
        {([current]) =>
          current ? (
            <Balance cycle={current} thresholds={settings.data?.thresholds ?? []} />
          ) : (
            <EmptyState icon={Coins} title="No balance yet">
              It appears here once credits have been granted.
            </EmptyState>
          )
        }
      </Loaded>
      <Loaded query={settings}>{(data) => <Warnings settings={data} />}</Loaded>
      {earlier.length > 0 && (
        <>
          <h2>Earlier cycles</h2>
          <EarlierCycles cycles={earlier} />
          <LoadMore query={cycles} />
        </>
      )}
    </Page>
  );
}
