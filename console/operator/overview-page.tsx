import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Overview } from "waybill/client";
import { api } from "../api/client.js";
import { REFRESH_MS } from "../api/queries.js";
import { EndpointLabel } from "../endpoints/endpoint-label.js";
import { Page } from "../shell/page.js";
import { formatCount, formatSpan } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Callout } from "../ui/callout.js";
import { Figures } from "../ui/card.js";
import { Loaded } from "../ui/loaded.js";
import { Table } from "../ui/table.js";

function age(since: string | null): string {
  return since ? formatSpan(Math.max(0, Date.now() - Date.parse(since)) / 1000) : "–";
}

function FailingEndpoints({ rows }: { rows: Overview["failing_endpoints"] }): ReactNode {
  if (rows.length === 0) return <Callout tone="good">No endpoint is failing.</Callout>;
  return (
    <Table
      label="Failing endpoints"
      rows={rows}
      keyOf={(row) => `${row.tenant_id} ${row.endpoint_id}`}
      columns={[
        {
          title: "Endpoint",
          folded: "lead",
          cell: (row) => (
            <EndpointLabel
              tenant={row.tenant_id}
              id={row.endpoint_id}
              name={row.name}
              url={row.url}
            />
          ),
        },
        {
          title: "Tenant",
          width: "20%",
          cell: (row) => <span className="clipped">{row.tenant_name || row.tenant_id}</span>,
        },
        {
          title: "Last result",
          width: "156px",
          folded: "trail",
          cell: ({ last_attempt: last }) =>
            last && <Badge tone="bad" label={`${last.status_code ?? last.outcome}`} />,
        },
        {
          title: "Failures in a row",
          width: "128px",
          align: "end",
          folded: "labelled",
          cell: (row) => formatCount(row.consecutive_failures),
        },
        {
          title: "Failing for",
          width: "116px",
          align: "end",
          folded: "labelled",
          cell: (row) => age(row.failing_since),
        },
      ]}
    />
  );
}

function Backlogs({ rows }: { rows: Overview["backlog"]["tenants"] }): ReactNode {
  if (rows.length === 0) return <Callout tone="good">Nothing is waiting.</Callout>;
  return (
    <Table
      label="Backlog by tenant"
      rows={rows}
      keyOf={(row) => row.tenant_id}
      columns={[
        {
          title: "Tenant",
          folded: "lead",
          cell: ({ tenant_id: tenant, tenant_name: name }) => (
            <Link
              to="/tenants/$tenant/deliveries"
              params={{ tenant }}
              search={{ status: "pending" }}
              className="row-link clipped"
            >
              {name || tenant}
            </Link>
          ),
        },
        {
          title: "Pending",
          width: "128px",
          align: "end",
          folded: "labelled",
          cell: (row) => formatCount(row.pending),
        },
        {
          title: "Oldest",
          width: "116px",
          align: "end",
          folded: "labelled",
          cell: (row) => age(row.oldest_pending_at),
        },
      ]}
    />
  );
}

function Content({ overview }: { overview: Overview }): ReactNode {
  const { backlog, failing_endpoints: failing, failing_endpoint_count: failingCount } = overview;
  const isPartial = failing.length < failingCount;
  return (
    <>
      <Figures
        of={{
          Tenants: formatCount(overview.tenant_count),
          "Pending deliveries": formatCount(backlog.pending),
          "Oldest pending": age(backlog.oldest_pending_at),
          "Failing endpoints": formatCount(failingCount),
        }}
      />
      <div className="stack tight">
        <h2>
          {isPartial ? `The ${failing.length} endpoints that fail most` : "Failing endpoints"}
        </h2>
        <FailingEndpoints rows={failing} />
      </div>
      <div className="stack tight">
        <h2>Longest backlogs</h2>
        <Backlogs rows={backlog.tenants} />
      </div>
    </>
  );
}

export function OverviewPage(): ReactNode {
  const overview = useQuery({
    queryKey: ["overview"],
    queryFn: () => api().stats.overview(),
    refetchInterval: 2 * REFRESH_MS,
  });
  return (
    <Page title="Overview" description="The backlog, and what is failing, across all tenants.">
      <Loaded query={overview}>{(data) => <Content overview={data} />}</Loaded>
    </Page>
  );
}
