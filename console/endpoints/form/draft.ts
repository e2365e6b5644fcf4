import type { Endpoint, EndpointInput, EndpointPatch, Profile } from "waybill/client";
import { FieldError } from "../../api/errors.js";
import { splitList } from "../../text/lists.js";
import { parseNumber } from "../../text/numbers.js";
import { formatWaits, parseWaits } from "../../text/waits.js";
import { GENERATED_SECRET, type SecretChoice } from "../secret-fields.js";
import { type HeaderRow, headersOf, savedHeaderRow } from "./header-rows.js";

export type Source = NonNullable<Endpoint["filters"]["ingest_sources"]>[number];

/** An endpoint as it is being typed. */
export interface Draft {
  name: string;
  isPull: boolean;
  url: string;
  profile: Profile;
  wantsAllEvents: boolean;
  /** Those ticked in the catalogue. */
  eventTypes: string[];
  otherEventTypes: string;
  sources: Source[];
  templates: string;
  headers: HeaderRow[];
  secret: SecretChoice;
  timeout: string;
  retries: string;
  rate: string;
  inFlight: string;
  isOrdered: boolean;
}

/** What each section of the form is given. */
export interface SectionProps {
  draft: Draft;
  isNew: boolean;
  change(changes: Partial<Draft>): void;
}

type Subscription = Pick<Draft, "wantsAllEvents" | "eventTypes" | "otherEventTypes">;

export function subscriptionTo(
  types: readonly string[],
  catalogue: readonly string[],
): Subscription {
  return {
    wantsAllEvents: types.includes("*"),
    eventTypes: types.filter((type) => catalogue.includes(type)),
    otherEventTypes: types.filter((type) => type !== "*" && !catalogue.includes(type)).join(", "),
  };
}

export function draftOf(profile: Profile, catalogue: readonly string[], saved?: Endpoint): Draft {
  const { timeout_seconds: timeout, retry_schedule: waits } = saved ?? profile;
  return {
    name: saved?.name ?? "",
    isPull: saved?.url === null,
    url: saved?.url ?? "",
    profile,
    ...subscriptionTo(saved?.event_types ?? profile.default_event_types, catalogue),
    sources: saved?.filters.ingest_sources ?? [],
    templates: saved?.filters.template_group_ids?.join(", ") ?? "",
    headers: Object.entries(saved?.headers ?? {}).map(savedHeaderRow),
    secret: GENERATED_SECRET,
    timeout: timeout === profile.timeout_seconds ? "" : `${timeout}`,
    retries: `${waits}` === `${profile.retry_schedule}` ? "" : formatWaits(waits) || "none",
    rate: `${saved?.rate_limit ?? ""}`,
    inFlight: `${saved?.max_in_flight ?? ""}`,
    isOrdered: saved?.ordered ?? false,
  };
}

function urlOf({ isPull, url }: Draft): string | null {
  if (isPull) return null;
  if (!url.trim()) throw new FieldError("url", "Enter the address of your receiver.");
  return url.trim();
}

function eventTypesOf({ wantsAllEvents, eventTypes, otherEventTypes }: Draft): string[] {
  const types = wantsAllEvents ? ["*"] : [...splitList(otherEventTypes), ...eventTypes.toSorted()];
  if (types.length === 0) throw new FieldError("event_types", "Choose at least one event.");
  return types;
}

function timeoutOf({ timeout }: Draft): number | null {
  const [seconds = null, ...more] = parseWaits(timeout) ?? [null, null];
  if (more.length > 0) throw new FieldError("timeout_seconds", "Enter a number of seconds.");
  return seconds;
}

function retriesOf({ retries }: Draft): number[] | null {
  if (/^\s*none\s*$/i.test(retries)) return [];
  const waits = parseWaits(retries);
  if (!waits) throw new FieldError("retry_schedule", "Write the waits like 30s, 5m, 2h, 1d.");
  return waits.length > 0 ? waits : null;
}

function limitOf(field: string, text: string): number | null {
  if (/^\s*(none|null)?\s*$/i.test(text)) return null;
  const limit = parseNumber(text);
  if (limit === undefined) throw new FieldError(field, "Enter a number, or leave this blank.");
  return limit;
}

/** Throws a `FieldError` for what the API could not even be asked about. */
export function settingsOf(draft: Draft): EndpointInput {
  return {
    name: draft.name.trim() || null,
    url: urlOf(draft),
    event_types: eventTypesOf(draft),
    filters: { ingest_sources: draft.sources, template_group_ids: splitList(draft.templates) },
    headers: headersOf(draft.isPull ? [] : draft.headers),
    timeout_seconds: timeoutOf(draft),
    retry_schedule: retriesOf(draft),
    rate_limit: limitOf("rate_limit", draft.rate),
    max_in_flight: limitOf("max_in_flight", draft.inFlight),
    ordered: draft.isOrdered,
  };
}

/** Only what was changed, so that saving does not undo a colleague's edit of something else. */
export function changesBetween(before: Draft, after: Draft): EndpointPatch {
  const old: Record<string, unknown> = settingsOf(before);
  const settings = Object.entries(settingsOf(after));
  return Object.fromEntries(
    settings.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old[name])),
  );
}
