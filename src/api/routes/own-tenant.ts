import { TENANT_ROLES } from "../../tenants/roles.js";
import type { Route } from "../route.js";

/**
 * A read under `/tenants/{tenant}`, and the same for a tenant's key at the short path that the
 * vendors' manuals and Waybill's payloads give.
 */
export function withOwnTenant(read: Route): Route[] {
  const own: Route = {
    ...read,
    name: read.name.replace(/^[a-z]+/, "$&Own"),
    path: read.path.replace("/tenants/{tenant}", ""),
    summary: `${read.summary}, for the key's own tenant`,
    roles: TENANT_ROLES,
    handle(call, services) {
      const params = { ...call.params, tenant: call.caller.tenantId as string };
      return read.handle({ ...call, params }, services);
    },
  };
  return [read, own];
}
