import { InvalidArgumentError, Option } from "commander";
import { parseTime } from "../../api/times.js";
import { isoTime, SECOND } from "../../base/clock.js";

const UNITS: [RegExp, seconds: number][] = [
  [/^s(ec(ond)?s?)?$/, 1],
  [/^m(in(ute)?s?)?$/, 60],
  [/^h((ou)?rs?)?$/, 3600],
  [/^d(ays?)?$/, 86_400],
  [/^w(eeks?)?$/, 604_800],
];
const PART = /(\d+(?:\.\d+)?) *([a-z]+) */g;

/** The seconds in "90s", "1h30m" or "2 days", and NaN for anything else. */
function secondsIn(given: string): number {
  const text = given.trim().toLowerCase();
  if (text === "" || text.replace(PART, "") !== "") return Number.NaN;
  let seconds = 0;
  for (const [, amount, unit = ""] of text.matchAll(PART)) {
    seconds += Number(amount) * (UNITS.find(([form]) => form.test(unit))?.[1] ?? Number.NaN);
  }
  return seconds;
}

/** A bare number is seconds. */
export function parseSeconds(text: string): number {
  const seconds = /^\s*\d+(\.\d+)?\s*$/.test(text) ? Number(text) : secondsIn(text);
  if (Number.isFinite(seconds)) return seconds;
  throw new InvalidArgumentError("It must be a length of time, such as 30s, 5m or 1h30m.");
}

/** A time, or how long ago it was, as ISO 8601. */
export function parseMoment(text: string, now: number = Date.now()): string {
  const ago = text.trim() === "now" ? 0 : secondsIn(text.replace(/ago\s*$/i, ""));
  if (Number.isFinite(ago)) return isoTime(Math.max(now - ago * SECOND, 0));
  try {
    return isoTime(parseTime(text, "It"));
  } catch {
    throw new InvalidArgumentError(
      "It must be how long ago, such as 30m, 2h or 3d, or a time such as 2027-01-31 or 2027-01-31T09:30:00+01:00.",
    );
  }
}

export function momentFlag(usage: string, description: string): Option {
  const forms = "how long ago, such as 2h, or a time, in UTC unless it has a zone";
  return new Option(usage, `${description}: ${forms}`).argParser((text) => parseMoment(text));
}

export interface PeriodFlags {
  since?: string;
  until?: string;
}

export function periodFlags(): [since: Option, until: Option] {
  return [
    momentFlag("--since <when>", "created at or after"),
    momentFlag("--until <when>", "created before"),
  ];
}

/** To the second, as `--since` takes it. */
export function shortTime(time: string | null): string | null {
  return time?.replace(/\.\d+Z$/, "Z") ?? null;
}
