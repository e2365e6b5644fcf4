import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Explanation } from "waybill/client";
import { DeliveryLink } from "../deliveries/delivery-link.js";
import { StatusBadge } from "../deliveries/status-badge.js";
import { endpointName } from "../endpoints/naming.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Badge } from "../ui/badge.js";
import { Time } from "../ui/time.js";

type ExplainedEvent = Explanation["events"][number];
type Verdict = ExplainedEvent["endpoints"][number];

const REASONS: Record<NonNullable<Verdict["reason"]>, string> = {
  disabled: "Disabled",
  not_subscribed: "Not subscribed",
  filtered_out: "Filtered out",
  made_later: "Made later",
  unknown: "Not known",
};

function VerdictRow({ verdict }: { verdict: Verdict }): ReactNode {
  const tenant = useTenantId();
  const { delivery, reason, endpoint_id: endpoint } = verdict;
  const name = endpointName({ name: verdict.endpoint_name, url: verdict.endpoint_url });
  return (
    <li>
      {delivery ? (
        <DeliveryLink id={delivery.id} className="row-link clipped">
          {name}
        </DeliveryLink>
      ) : (
        <Link
          to="/tenants/$tenant/endpoints/$endpoint"
          params={{ tenant, endpoint }}
          className="row-link clipped"
        >
          {name}
        </Link>
      )}
      {delivery ? (
        <StatusBadge delivery={delivery} />
      ) : (
        <Badge label={REASONS[reason ?? "unknown"]} />
      )}
      <p className="muted small">{verdict.message}</p>
    </li>
  );
}

/** One event, and what became of it at each endpoint. */
export function EventVerdicts({ event }: { event: ExplainedEvent }): ReactNode {
  return (
    <div className="verdicts">
      <div className="row spread">
        <h4>
          <code>{event.type}</code>
        </h4>
        <span className="muted small">
          <Time at={event.created_at} />
        </span>
      </div>
      <ul aria-label={event.type}>
        {event.endpoints.map((verdict) => (
          <VerdictRow key={verdict.endpoint_id} verdict={verdict} />
        ))}
      </ul>
    </div>
  );
}
