import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  useInfiniteQuery,
} from "@tanstack/react-query";
import type { Delivery } from "waybill/client";
import { api } from "../api/client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { type Filters, queryOf } from "./filters.js";

const LIVE_MS = 2000;

export interface Found {
  deliveries: Delivery[];
  /** How far back a search has looked, if it has not reached the end. */
  searchedUntil: string | null;
  /** Whether refreshing is cheap: a search scans, and each older page is another request. */
  canBeLive: boolean;
}

export function useDeliveries(filters: Filters, isLive: boolean): UseInfiniteQueryResult<Found> {
  const tenant = useTenantId();
  const query = queryOf(filters, 0);
  const canBeLive = (pages: unknown[] = []): boolean => !filters.q && pages.length <= 1;
  return useInfiniteQuery({
    queryKey: ["deliveries", tenant, query],
    initialPageParam: {} as { cursor?: string; now?: number },
    // A cursor holds only with the same `since`, so later pages keep the first one's "now".
    async queryFn({ pageParam: { cursor, now = Date.now() }, signal }) {
      return {
        ...(await api().deliveries.list(tenant, queryOf(filters, now), { signal }).page(cursor)),
        now,
      };
    },
    getNextPageParam: ({ next_cursor: cursor, now }) => (cursor ? { cursor, now } : undefined),
    select: ({ pages }) => ({
      deliveries: pages.flatMap(({ data }) => data),
      searchedUntil: pages.at(-1)?.searched_until ?? null,
      canBeLive: canBeLive(pages),
    }),
    refetchInterval: ({ state }) => isLive && canBeLive(state.data?.pages) && LIVE_MS,
    refetchOnWindowFocus: false,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
