import type { Endpoint } from "../../directory/endpoint.js";

/** An empty list chooses everything, and what is unknown is in no list. */
export function passes(chosen: readonly string[] | undefined, value: string | null): boolean {
  return !chosen?.length || (value !== null && chosen.includes(value));
}

export function templateGroupsOf({ settings }: Endpoint): readonly string[] {
  return settings.filters.template_group_ids ?? [];
}

export function wantsSource({ settings }: Endpoint, source: string | null): boolean {
  return passes(settings.filters.ingest_sources, source);
}
