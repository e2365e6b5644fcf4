import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { Endpoint, EndpointHealth, EventType, Profile, Tenant } from "waybill/client";
import { useTenantId } from "../session/use-tenant-id.js";
import { api } from "./client.js";

export const REFRESH_MS = 5000;
export const OPERATOR_TENANT = "@operator";

export function useTenant(id: string): UseQueryResult<Tenant> {
  return useQuery({ queryKey: ["tenant", id], queryFn: () => api().tenants.get(id) });
}

/** All of them: a tenant has at most 100. */
export function useEndpoints(): UseQueryResult<Endpoint[]> {
  const tenant = useTenantId();
  return useQuery({
    queryKey: ["endpoints", tenant],
    queryFn: () => api().endpoints.list(tenant, { limit: 100 }).toArray(),
    staleTime: 1000,
    refetchInterval: REFRESH_MS,
  });
}

export function useHealth(): UseQueryResult<Map<string, EndpointHealth>> {
  const tenant = useTenantId();
  return useQuery({
    queryKey: ["health", tenant],
    queryFn: () => api().stats.endpointHealth(tenant),
    select: ({ data }) => new Map(data.map((health) => [health.endpoint_id, health])),
    refetchInterval: REFRESH_MS,
  });
}

export function useProfiles(): UseQueryResult<Profile[]> {
  return useQuery({
    queryKey: ["profiles"],
    queryFn: () => api().profiles.list().toArray(),
    staleTime: 60_000,
  });
}

export function isOperational(type: string): boolean {
  return type.startsWith("waybill.");
}

const CATALOGUE = {
  queryKey: ["event types"],
  queryFn: () => api().eventTypes.list().toArray(),
};

export function useWholeCatalogue(): UseQueryResult<EventType[]> {
  return useQuery(CATALOGUE);
}

export function useEventTypes(): UseQueryResult<EventType[]> {
  const isOperators = useTenantId() === OPERATOR_TENANT;
  return useQuery({
    ...CATALOGUE,
    // The operator is also told of its own events, which no other tenant can get.
    select: (types) => types.filter(({ name }) => isOperators || !isOperational(name)),
    staleTime: 60_000,
  });
}
