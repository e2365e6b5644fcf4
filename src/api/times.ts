import { invalid } from "../base/refusal.js";
import type { Period } from "../store/events.js";

// A space may stand for the "T", and for a "+" that a query string has turned into one.
const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d(?::?\d\d)?)?)?$/i;

/** A time without a zone is UTC. */
export function parseTime(text: string, field: string): number {
  const [, day, time = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  const offset = zone
    .replace(" ", "+")
    .replace(/^(.\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`);
  const parsed = Date.parse(`${day}T${time}${offset.toUpperCase()}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isFinite(parsed) && new Date(`${day}Z`).toISOString().startsWith(`${day}`))
    return parsed;
  throw invalid(`${field} must be an ISO 8601 time, such as 2027-01-31T09:30:00Z.`).about(field);
}

export function parsePeriod(given: { since?: string; until?: string }): Period {
  const since = given.since === undefined ? undefined : parseTime(given.since, "since");
  const until = given.until === undefined ? undefined : parseTime(given.until, "until");
  if (since !== undefined && until !== undefined && until < since) {
    throw invalid("until must not be before since.").about("until");
  }
  return { since, until };
}
