import { notFound, Refusal } from "../base/refusal.js";
import type { TenantRow } from "../store/tenants.js";
import type { Endpoint } from "./endpoint.js";

/** Owns the endpoints that get operational events. No id that a platform chooses has an `@`. */
export const OPERATOR_TENANT = "@operator";

/** Stored as JSON text. */
export interface TenantDetails {
  name: string | null;
  contactEmail: string | null;
}

/** One version of a tenant, with its endpoints, oldest first. */
export interface Tenant extends Readonly<TenantRow> {
  readonly endpoints: readonly Endpoint[];
}

export function detailsOf(tenant: Pick<TenantRow, "details">): TenantDetails {
  return JSON.parse(tenant.details);
}

export function findEndpoint(tenant: Tenant, id: string): Endpoint | undefined {
  return tenant.endpoints.find(({ row }) => row.id === id);
}

export function requireEndpoint(tenant: Tenant, id: string): Endpoint {
  const endpoint = findEndpoint(tenant, id);
  if (!endpoint) throw notFound("endpoint", id);
  return endpoint;
}

export function endpointByRef(tenant: Tenant, ref: number): Endpoint | undefined {
  return tenant.endpoints.find(({ row }) => row.ref === ref);
}

export function requireEnabled(endpoint: Endpoint | undefined): Endpoint {
  if (endpoint?.enabled) return endpoint;
  if (!endpoint) throw new Refusal(409, "endpoint_deleted", "The endpoint has been deleted.");
  const message = `The endpoint is disabled. Enable it first, with {"enabled": true}.`;
  throw new Refusal(409, "endpoint_disabled", message);
}
