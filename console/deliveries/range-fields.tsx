import type { ReactNode } from "react";
import { FieldError } from "../api/errors.js";
import { TextField } from "../ui/fields.js";

const MINUTE_MS = 60_000;

/** Local times, as a `datetime-local` input holds them. Either may be empty. */
export interface Range {
  since: string;
  until: string;
}

export function localTime(time: string | undefined): string {
  const date = new Date(time ?? "");
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

function isoTime(local: string, field: keyof Range): string | undefined {
  if (!local) return undefined;
  if (!/^\d{4}-/.test(local)) throw new FieldError(field, "Check the year.");
  return new Date(local).toISOString();
}

export function isoRange({ since, until }: Range): Partial<Range> {
  if (until && until < since) throw new FieldError("until", "The end must come after the start.");
  return { since: isoTime(since, "since"), until: isoTime(until, "until") };
}

export function RangeFields({
  range,
  onChange,
}: {
  range: Range;
  onChange(range: Range): void;
}): ReactNode {
  return (
    <div className="columns narrow">
      <TextField
        label="From"
        name="since"
        type="datetime-local"
        hint={`In ${Intl.DateTimeFormat().resolvedOptions().timeZone} time.`}
        value={range.since}
        onChange={(since) => onChange({ ...range, since })}
      />
      <TextField
        label="Until"
        name="until"
        type="datetime-local"
        hint="Empty means up to now."
        value={range.until}
        onChange={(until) => onChange({ ...range, until })}
      />
    </div>
  );
}
