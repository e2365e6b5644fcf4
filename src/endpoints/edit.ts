import { invalid, Refusal } from "../base/refusal.js";
import type { EndpointFilters } from "../directory/endpoint.js";
import type { Guard } from "../egress/guard.js";
import type { Draft } from "./draft.js";
import { checkedHeaders } from "./headers.js";

/** The reason of an endpoint that was disabled by a call to the API. */
const DISABLED_ON_REQUEST = "requested";

/** A member that is left out keeps its value. */
export interface EndpointEdit {
  url?: string | null;
  name?: string | null;
  profile?: string;
  event_types?: string[];
  filters?: EndpointFilters;
  headers?: Record<string, string>;
  enabled?: boolean;
  retry_schedule?: number[] | null;
  timeout_seconds?: number | null;
  max_in_flight?: number | null;
  rate_limit?: number | null;
  ordered?: boolean;
}

function checkedUrl(text: string, draft: Draft, tenantId: string, guard: Guard): string {
  const url = text.trim();
  const refusal = guard.checkUrl(url, tenantId, draft.profile.urlRules);
  if (refusal) throw new Refusal(422, "invalid_url", refusal.message).about("url");
  return url;
}

function checkPullRules({ url, headers = {} }: EndpointEdit, isPull: boolean): void {
  if (url !== undefined && (url === null) !== isPull) {
    const fault = isPull ? "set on a pull endpoint" : "removed from an endpoint that has one";
    throw invalid(`url cannot be ${fault}. Make a new endpoint instead.`).about("url");
  }
  // Whoever fetches a request reads its headers, and no route may give a header's value back.
  if (isPull && Object.keys(headers).length > 0) {
    const message =
      "headers cannot be set on a pull endpoint. Whatever fetches its requests can add them, as waybill listen --header does.";
    throw invalid(message).about("headers");
  }
}

export function applyEdit(draft: Draft, edit: EndpointEdit, tenantId: string, guard: Guard): void {
  const { settings, secrets } = draft;
  if (edit.profile !== undefined && edit.profile !== settings.profile) {
    throw invalid(
      `profile is fixed as "${settings.profile}". Make a new endpoint for another one.`,
    );
  }
  checkPullRules(edit, settings.url === null);
  if (typeof edit.url === "string") settings.url = checkedUrl(edit.url, draft, tenantId, guard);
  if (edit.name !== undefined) settings.name = edit.name;
  if (edit.event_types) settings.eventTypes = [...new Set(edit.event_types)];
  if (edit.filters) settings.filters = edit.filters;
  if (edit.retry_schedule !== undefined) settings.retrySchedule = edit.retry_schedule;
  if (edit.timeout_seconds !== undefined) settings.timeoutSeconds = edit.timeout_seconds;
  if (edit.max_in_flight !== undefined) settings.maxInFlight = edit.max_in_flight;
  if (edit.rate_limit !== undefined) settings.rateLimit = edit.rate_limit;
  if (edit.ordered && !settings.ordered) settings.orderRound++;
  if (edit.ordered !== undefined) settings.ordered = edit.ordered;
  if (edit.headers) secrets.headers = checkedHeaders(edit.headers, secrets.headers, draft.profile);
  if (edit.enabled === true) draft.disabledReason = null;
  if (edit.enabled === false) draft.disabledReason ??= DISABLED_ON_REQUEST;
}

/** The edit that returns every setting to its default. */
export function defaultsFor({ profile }: Draft): EndpointEdit {
  return {
    name: null,
    event_types: [...profile.defaultEventTypes],
    filters: {},
    headers: {},
    enabled: true,
    retry_schedule: null,
    timeout_seconds: null,
    max_in_flight: null,
    rate_limit: null,
    ordered: false,
  };
}

function headerMap({ secrets }: Draft): string {
  return JSON.stringify(secrets.headers.map(([name, value]) => [name.toLowerCase(), value]).sort());
}

export function cancelsPending(before: Draft, after: Draft): boolean {
  if (before.disabledReason === null && after.disabledReason !== null) return true;
  const isRedirected =
    before.settings.url !== after.settings.url || headerMap(before) !== headerMap(after);
  return isRedirected && after.profile.editCancelsPending;
}
