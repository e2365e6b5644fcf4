import { Link } from "@tanstack/react-router";
import { Plus, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import type { Endpoint } from "waybill/client";
import { useEndpoints, useHealth } from "../api/queries.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Page } from "../shell/page.js";
import { counted, formatCount, formatShare } from "../text/format.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded } from "../ui/loaded.js";
import { Table } from "../ui/table.js";
import { RelativeTime } from "../ui/time.js";
import { EndpointLabel } from "./endpoint-label.js";
import { HealthBadge } from "./health-badge.js";

function subscriptionOf({ event_types: types }: Endpoint): ReactNode {
  if (types.includes("*")) return "All events";
  if (types.length === 1) return <code className="clipped">{types[0]}</code>;
  return counted(types.length, types.some((type) => type.endsWith("*")) ? "pattern" : "event");
}

function EndpointTable({ endpoints }: { endpoints: Endpoint[] }): ReactNode {
  const tenant = useTenantId();
  const health = useHealth().data;
  const rows = endpoints.map((endpoint) => ({ endpoint, health: health?.get(endpoint.id) }));
  const none = <span className="muted">–</span>;
  return (
    <Table
      label="Endpoints"
      rows={rows}
      keyOf={({ endpoint }) => endpoint.id}
      columns={[
        {
          title: "Endpoint",
          folded: "lead",
          cell: ({ endpoint }) => <EndpointLabel tenant={tenant} {...endpoint} />,
        },
        {
          title: "Health",
          width: "120px",
          folded: "trail",
          cell: (row) => <HealthBadge {...row} />,
        },
        { title: "Listening to", width: "150px", cell: ({ endpoint }) => subscriptionOf(endpoint) },
        {
          title: "Success, 24 h",
          width: "116px",
          align: "end",
          folded: "labelled",
          cell: ({ health }) =>
            typeof health?.success_rate === "number" ? formatShare(health.success_rate) : none,
        },
        {
          title: "Pending",
          width: "88px",
          align: "end",
          folded: "labelled",
          cell: ({ health }) => health && formatCount(health.pending),
        },
        {
          title: "Last attempt",
          width: "140px",
          align: "end",
          folded: "hidden",
          cell: ({ health }) =>
            health?.last_attempt ? <RelativeTime at={health.last_attempt.at} /> : none,
        },
      ]}
    />
  );
}

export function EndpointsPage(): ReactNode {
  const tenant = useTenantId();
  const endpoints = useEndpoints();
  const add = canManage() && (
    <Link to="/tenants/$tenant/endpoints/~new" params={{ tenant }} className="button primary">
      <Plus />
      Add endpoint
    </Link>
  );
  return (
    <Page
      title="Endpoints"
      description="Where your events are sent, and how each is doing."
      actions={Boolean(endpoints.data?.length) && add}
    >
      <Loaded query={endpoints}>
        {(all) =>
          all.length > 0 ? (
            <EndpointTable endpoints={all} />
          ) : (
            <EmptyState icon={Webhook} title="No endpoints yet" action={add}>
              An endpoint is an address on your server that gets a signed request whenever something
              happens, such as a finished task.{" "}
              {add ? "Add one, then send it a test." : "An admin of your team can add one."}
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
