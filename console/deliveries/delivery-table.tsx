import type { ReactNode } from "react";
import type { Delivery } from "waybill/client";
import { useEndpoints } from "../api/queries.js";
import { endpointName } from "../endpoints/naming.js";
import { capitalised } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Table } from "../ui/table.js";
import { Time } from "../ui/time.js";
import { DeliveryLink } from "./delivery-link.js";
import { StatusBadge } from "./status-badge.js";

function lastAnswer({ last_status_code: status, attempt_count: attempts }: Delivery): ReactNode {
  if (status !== null) return status;
  return attempts > 0 && <span className="muted">None</span>;
}

export function DeliveryTable({
  deliveries,
  namesEndpoints,
}: {
  deliveries: Delivery[];
  namesEndpoints: boolean;
}): ReactNode {
  const endpoints = useEndpoints().data;
  function nameOf({ endpoint_id: id }: Delivery): ReactNode {
    const endpoint = endpoints?.find((candidate) => candidate.id === id);
    return (
      endpoints && (
        <span className="clipped">{endpoint ? endpointName(endpoint) : "Deleted endpoint"}</span>
      )
    );
  }
  return (
    <Table
      label="Deliveries"
      rows={deliveries}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Status",
          width: "128px",
          folded: "trail",
          cell: (delivery) => <StatusBadge delivery={delivery} />,
        },
        {
          title: "Event",
          folded: "lead",
          cell: ({ id, kind, event_type: type }) => (
            <DeliveryLink id={id} className="row-link clipped">
              {type} {kind !== "first" && <Badge label={capitalised(kind)} />}
            </DeliveryLink>
          ),
        },
        namesEndpoints && { title: "Endpoint", cell: nameOf },
        { title: "Answer", width: "80px", align: "end", folded: "hidden", cell: lastAnswer },
        {
          title: "Attempts",
          width: "88px",
          align: "end",
          folded: "hidden",
          cell: ({ attempt_count: count }) => count,
        },
        {
          title: "Created",
          width: "156px",
          align: "end",
          cell: ({ created_at: at }) => (
            <span className="muted">
              <Time at={at} />
            </span>
          ),
        },
      ]}
    />
  );
}
