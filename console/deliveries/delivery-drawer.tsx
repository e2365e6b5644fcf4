import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { DeliveryDetail } from "waybill/client";
import { useEndpoints } from "../api/queries.js";
import { endpointName } from "../endpoints/naming.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Facts } from "../ui/card.js";
import { CopyableId } from "../ui/copy-button.js";
import { Dialog } from "../ui/dialog.js";
import { Loaded } from "../ui/loaded.js";
import { RelativeTime, Time } from "../ui/time.js";
import { Attempts } from "./attempts.js";
import { Redeliver } from "./redeliver.js";
import { RequestBody } from "./request-body.js";
import { StatusBadge } from "./status-badge.js";
import { useDelivery } from "./use-delivery.js";
import { Verdict } from "./verdict.js";
import "./deliveries.css";

function Details({ delivery }: { delivery: DeliveryDetail }): ReactNode {
  const tenant = useTenantId();
  const endpoints = useEndpoints().data;
  const endpoint = endpoints?.find(({ id }) => id === delivery.endpoint_id);
  const retryAt = delivery.attempt_count > 0 && delivery.next_attempt_at;
  return (
    <>
      <Verdict delivery={delivery} endpoint={endpoint} />
      <Facts
        of={{
          Endpoint: endpoint ? (
            <Link
              to="/tenants/$tenant/endpoints/$endpoint"
              params={{ tenant, endpoint: endpoint.id }}
            >
              {endpointName(endpoint)}
            </Link>
          ) : (
            endpoints && "Deleted endpoint"
          ),
          Created: <Time at={delivery.created_at} />,
          "Next retry": retryAt && (
            <>
              <Time at={retryAt} /> (<RelativeTime at={retryAt} />)
            </>
          ),
          "Event id": <CopyableId id={delivery.event_id} what="event id" />,
          "Delivery id": <CopyableId id={delivery.id} what="delivery id" />,
        }}
      />
      <Redeliver key={delivery.id} delivery={delivery} endpoint={endpoint}>
        <Link
          to="/tenants/$tenant/deliveries"
          params={{ tenant }}
          search={{ event: delivery.event_id }}
          className="button"
        >
          All deliveries of this event
        </Link>
      </Redeliver>
      <Attempts attempts={delivery.attempts} />
      <RequestBody text={delivery.request_body} fileName={`${delivery.id}.json`} />
    </>
  );
}

export function DeliveryDrawer({ id }: { id: string }): ReactNode {
  const update = useSearchUpdate();
  const query = useDelivery(id);
  const title = query.data ? (
    <span className="row">
      <span>{query.data.event_type}</span> <StatusBadge delivery={query.data} />
    </span>
  ) : (
    "Delivery"
  );
  return (
    <Dialog title={title} shape="drawer" onClose={() => update({ delivery: undefined })}>
      <Loaded query={query}>{(delivery) => <Details delivery={delivery} />}</Loaded>
    </Dialog>
  );
}
