import { Type } from "@sinclair/typebox";
import { Name, TenantId } from "./common.js";
import { Closed, Nullable } from "./keywords.js";
import { BACKLOG, EndpointHealth } from "./stats.js";

const TENANT = { tenant_id: TenantId, tenant_name: Nullable(Name) };

const FailingEndpoint = Closed(
  { ...TENANT, name: Nullable(Name), url: Nullable(Type.String()), ...EndpointHealth.properties },
  { title: "FailingEndpoint" },
);

/** The answer of `GET /overview`, for the operator. */
export const OverviewAnswer = Closed(
  {
    tenant_count: Type.Integer(),
    backlog: Closed({
      ...BACKLOG,
      tenants: Type.Array(Closed({ ...TENANT, ...BACKLOG }), {
        description: "The 20 with the most pending.",
      }),
    }),
    failing_endpoint_count: Type.Integer(),
    failing_endpoints: Type.Array(FailingEndpoint, {
      description: "The 50 with the most failures in a row.",
    }),
  },
  { title: "Overview" },
);
