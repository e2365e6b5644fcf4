import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { DeliveryDetail } from "waybill/client";
import { api } from "../api/client.js";
import { useTenantId } from "../session/use-tenant-id.js";

const SOONEST_MS = 500;
const LATEST_MS = 15_000;
const BODY_CHARACTERS_PER_MS = 1000;

/** Each answer carries the whole body, so a large one, or one far from its retry, is asked for less. */
function waitToAskAgain(delivery: DeliveryDetail | undefined): number | false {
  if (delivery?.status !== "pending") return false;
  const fromDue = Math.abs(
    Date.parse(delivery.next_attempt_at ?? delivery.created_at) - Date.now(),
  );
  const wait = Math.max(
    SOONEST_MS,
    fromDue / 8,
    delivery.request_body.length / BODY_CHARACTERS_PER_MS,
  );
  // In whole steps: the timer starts anew whenever this changes.
  return Math.min(Math.round(wait / SOONEST_MS) * SOONEST_MS, LATEST_MS);
}

/** A delivery in detail, kept current until it has finished. */
export function useDelivery(id: string): UseQueryResult<DeliveryDetail> {
  const tenant = useTenantId();
  return useQuery({
    queryKey: ["delivery", tenant, id],
    queryFn: ({ signal }) => api().deliveries.get(tenant, id, { signal }),
    refetchInterval: ({ state }) => waitToAskAgain(state.data),
    refetchOnWindowFocus: ({ state }) => state.data?.status === "pending",
    gcTime: 0,
  });
}
