import type { DeliveryQuery } from "waybill/client";
import { periodStart } from "../text/periods.js";

export const DELIVERY_FILTERS = [
  "q",
  "status",
  "type",
  "endpoint",
  "event",
  "period",
  "since",
  "until",
] as const;

/** As they stand in the address. The API judges them, and its refusal is shown. */
export type Filters = Partial<Record<(typeof DELIVERY_FILTERS)[number], string>>;

export const NO_FILTERS: Filters = Object.fromEntries(
  DELIVERY_FILTERS.map((name) => [name, undefined]),
);

export function isFiltered(filters: Filters): boolean {
  return DELIVERY_FILTERS.some((name) => filters[name]);
}

export function queryOf(filters: Filters, now: number): DeliveryQuery {
  return {
    q: filters.q,
    status: filters.status as DeliveryQuery["status"],
    event_type: filters.type,
    endpoint_id: filters.endpoint,
    event_id: filters.event,
    since: periodStart(filters.period, now) ?? filters.since,
    until: filters.until,
  };
}
