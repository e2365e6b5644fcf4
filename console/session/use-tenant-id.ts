import { useParams } from "@tanstack/react-router";

/** The tenant whose pages are open. */
export function useTenantId(): string {
  return useParams({ from: "/tenants/$tenant" }).tenant;
}
