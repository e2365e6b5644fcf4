import { useMutation } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { api } from "../api/client.js";
import { hasStatus, messageOf } from "../api/errors.js";
import { OPERATOR_TENANT, useTenant } from "../api/queries.js";
import { changing } from "../api/query-client.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { Card } from "../ui/card.js";
import { Loaded } from "../ui/loaded.js";

const ENDPOINTS = {
  to: "/tenants/$tenant/endpoints",
  params: { tenant: OPERATOR_TENANT },
} as const;

function TurnOn(): ReactNode {
  const navigate = useNavigate();
  const start = useMutation({
    async mutationFn() {
      await changing(api().tenants.put(OPERATOR_TENANT, { name: "Operational events" }));
      await navigate(ENDPOINTS);
    },
  });
  return (
    <>
      <div className="row">
        <Button busy={start.isPending} onClick={() => start.mutate()}>
          Turn on operational events
        </Button>
      </div>
      {start.error && (
        <Callout tone="bad" role="alert">
          {messageOf(start.error)}
        </Callout>
      )}
    </>
  );
}

export function OperationalEventsCard(): ReactNode {
  const tenant = useTenant(OPERATOR_TENANT);
  return (
    <Card
      title="Operational events"
      description="Get a webhook of your own when a tenant's endpoint fails, recovers or is disabled, a delivery runs out of attempts, or an outbox event is rejected."
    >
      {hasStatus(tenant.error, 404) ? (
        <TurnOn />
      ) : (
        <Loaded query={tenant}>
          {() => (
            <div className="row">
              <Link {...ENDPOINTS} className="button">
                Your endpoints
              </Link>
              <Link {...ENDPOINTS} to="/tenants/$tenant/deliveries" className="button">
                Their deliveries
              </Link>
            </div>
          )}
        </Loaded>
      )}
    </Card>
  );
}
