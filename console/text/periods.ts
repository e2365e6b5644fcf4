const MS_IN = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

/** Spans that end now, by their name in an address. */
export const PERIODS = [
  { value: "1h", label: "Last hour", hours: 1, interval: "minute" },
  { value: "24h", label: "Last 24 hours", hours: 24, interval: "hour" },
  { value: "7d", label: "Last 7 days", hours: 7 * 24, interval: "day" },
  { value: "30d", label: "Last 30 days", hours: 30 * 24, interval: "day" },
] as const;

export type Period = (typeof PERIODS)[number];

export function periodNamed(name: string | undefined): Period | undefined {
  return PERIODS.find(({ value }) => value === name);
}

export function periodStart(name: string | undefined, now: number): string | undefined {
  const period = periodNamed(name);
  return period && new Date(now - period.hours * MS_IN.hour).toISOString();
}

/** A time in the period's first whole bucket. The bucket that is under way counts as its last. */
export function firstBucketOf({ hours, interval }: Period, now: number): Date {
  return new Date(now - hours * MS_IN.hour + MS_IN[interval]);
}
