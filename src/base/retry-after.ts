import { DAY, SECOND } from "./clock.js";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const TIME = String.raw`(?<time>\d\d:\d\d:\d\d)`;
// The three forms in RFC 9110, 5.6.7. `Date.parse` alone would read "1.5" as a day in 2001.
const HTTP_DATES = [
  String.raw`\w{3}, (?<day>\d\d?) (?<month>\w{3}) (?<year>\d{4}) ${TIME} (?:GMT|UTC|\+0000)`,
  String.raw`\w{6,9}, (?<day>\d\d)-(?<month>\w{3})-(?<year>\d\d) ${TIME} GMT`,
  String.raw`\w{3} (?<month>\w{3}) {1,2}(?<day>\d\d?) ${TIME} (?<year>\d{4})`,
].map((form) => new RegExp(`^${form}$`, "i"));

/** The wait that a `Retry-After` header asks for, capped at a day. Undefined if it is not valid. */
export function retryAfterMs(header: string, now: number): number | undefined {
  const text = header.trim();
  const wait = /^\d+$/.test(text) ? Number(text) * SECOND : parseHttpDate(text, now) - now;
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(wait, 0), DAY);
}

function parseHttpDate(text: string, now: number): number {
  const fields = HTTP_DATES.map((form) => form.exec(text)?.groups).find(Boolean);
  if (fields === undefined) return Number.NaN;
  const { day = "", month = "", year = "", time = "" } = fields;
  const monthNumber = String(MONTHS.indexOf(month.toLowerCase()) + 1).padStart(2, "0");
  const date = new Date(`${fullYear(year, now)}-${monthNumber}-${day.padStart(2, "0")}T${time}Z`);
  // 31 February would roll over into March.
  return date.getUTCDate() === Number(day) ? date.getTime() : Number.NaN;
}

/** Two digits mean the latest such year that is at most fifty years ahead. */
function fullYear(year: string, now: number): string {
  if (year.length === 4) return year;
  const latest = new Date(now).getUTCFullYear() + 50;
  return String(latest - ((latest - Number(year)) % 100));
}
