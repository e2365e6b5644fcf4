import { useMutation } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { FlaskConical, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { TestInput } from "waybill/client";
import { api } from "../api/client.js";
import { messageOf } from "../api/errors.js";
import { useHealth } from "../api/queries.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Page } from "../shell/page.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { EndpointMenu } from "./endpoint-menu.js";
import { HealthBadge } from "./health-badge.js";
import { endpointName, NO_URL } from "./naming.js";
import { TestResult } from "./test-result.js";
import { Trouble } from "./trouble.js";
import { BackToEndpoints, type EndpointProps, WithEndpoint } from "./with-endpoint.js";

function Content({ endpoint }: EndpointProps): ReactNode {
  const tenant = useTenantId();
  const params = { tenant, endpoint: endpoint.id };
  const health = useHealth().data?.get(endpoint.id);
  const test = useMutation({
    mutationFn: (input: TestInput) => api().endpoints.test(tenant, endpoint.id, input),
  });

  const actions = canManage() && (
    <>
      {endpoint.enabled && (
        <Button
          variant="primary"
          icon={FlaskConical}
          busy={test.isPending}
          onClick={() => test.mutate({})}
        >
          Send test
        </Button>
      )}
      <Link to="/tenants/$tenant/endpoints/$endpoint/edit" params={params} className="button">
        <Pencil />
        Edit
      </Link>
      <EndpointMenu endpoint={endpoint} onSample={(type) => test.mutate({ event_type: type })} />
    </>
  );

  return (
    <Page
      title={endpointName(endpoint)}
      parent={<BackToEndpoints />}
      badge={<HealthBadge endpoint={endpoint} health={health} />}
      description={endpoint.url ?? NO_URL}
      actions={actions}
    >
      <Trouble endpoint={endpoint} health={health} />
      <div role="status" aria-label="Test result" className="live-region">
        {test.data && endpoint.enabled && (
          <TestResult id={test.data.delivery_id} endpoint={endpoint} />
        )}
        {test.error && (
          <Callout tone="bad" title="The test was not sent">
            {messageOf(test.error)}
          </Callout>
        )}
      </div>
      <nav className="tabs" aria-label="Endpoint">
        <Link
          to="/tenants/$tenant/endpoints/$endpoint"
          params={params}
          activeOptions={{ exact: true, includeSearch: false }}
        >
          Overview
        </Link>
        <Link to="/tenants/$tenant/endpoints/$endpoint/deliveries" params={params}>
          Delivery history
        </Link>
      </nav>
      <Outlet />
    </Page>
  );
}

export function EndpointPage(): ReactNode {
  return <WithEndpoint page={Content} />;
}
