const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 } as const;

// Words are English, so numbers and dates follow an English locale: the reader's, if it is one.
const LOCALE = navigator.languages.find((language) => /^en(-[A-Z]{2})?$/.test(language)) ?? "en";

const DAY = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const TIME_FORMATS = {
  utcDay: new Intl.DateTimeFormat(LOCALE, { ...DAY, timeZone: "UTC" }),
  date: new Intl.DateTimeFormat(LOCALE, { ...DAY, year: "numeric" }),
  clock: new Intl.DateTimeFormat(LOCALE, CLOCK),
  minute: new Intl.DateTimeFormat(LOCALE, { ...DAY, ...CLOCK }),
  second: new Intl.DateTimeFormat(LOCALE, { ...DAY, ...CLOCK, second: "2-digit" }),
  full: new Intl.DateTimeFormat(LOCALE, { dateStyle: "full", timeStyle: "long" }),
};
const WHOLE = new Intl.NumberFormat(LOCALE);
const COMPACT = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumFractionDigits: 1 });

export type TimeStyle = keyof typeof TIME_FORMATS;

export function formatTime(time: string, style: TimeStyle): string {
  return TIME_FORMATS[style].format(new Date(time));
}

export function formatCount(count: number): string {
  return WHOLE.format(count);
}

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Rounds down, so that one failure in a million is not shown as 100%. */
export function formatShare(share: number): string {
  return `${formatCount(Math.floor(share * 1000 + 1e-9) / 10)}%`;
}

export function formatMilliseconds(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return `${formatCount(Math.round(milliseconds / 100) / 10)} s`;
}

/** In its largest whole unit, such as "3 hours". */
export function formatSpan(seconds: number): string {
  const units = Object.entries(SECONDS_IN);
  const [unit, size] = units.find(([, size]) => seconds >= size) ?? ["second", 1];
  return counted(Math.round(seconds / size), unit);
}

export function formatRelative(time: string, now: number): string {
  const seconds = (Date.parse(time) - now) / 1000;
  if (Math.abs(seconds) < 2) return "just now";
  return seconds < 0 ? `${formatSpan(-seconds)} ago` : `in ${formatSpan(seconds)}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return counted(bytes, "byte");
  const [size, unit] = bytes < 2 ** 20 ? [1024, "KiB"] : [2 ** 20, "MiB"];
  return `${formatCount(Math.round((bytes / size) * 10) / 10)} ${unit}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
