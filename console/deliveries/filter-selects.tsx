import { type ReactNode, useState } from "react";
import { useEventTypes } from "../api/queries.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { formatTime } from "../text/format.js";
import { PERIODS } from "../text/periods.js";
import { Select } from "../ui/choices.js";
import { TextField } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import type { Filters } from "./filters.js";
import { isoRange, localTime, type Range, RangeFields } from "./range-fields.js";

/** The value of an option that opens a dialog. No event type or period can be named so. */
const ASK = "?";
const CHOSEN_RANGE = "range";

/** A type needs no entry in the catalogue, so those in the list are offered too, and any can be typed. */
export function TypeFilter({
  value = "",
  seenTypes,
}: {
  value: string | undefined;
  seenTypes: string[];
}): ReactNode {
  const update = useSearchUpdate();
  const [typed, setTyped] = useState<string>();
  const catalogued = useEventTypes().data?.map(({ name }) => name) ?? [];
  const names = [...new Set([...catalogued, ...seenTypes, value])].filter(Boolean).sort();
  const options = [
    { value: "", label: "All event types" },
    ...names.map((name) => ({ value: name, label: name })),
    { value: ASK, label: "Another type…" },
  ];

  async function apply(): Promise<void> {
    update({ type: typed?.trim() });
    setTyped(undefined);
  }

  return (
    <>
      <Select
        label="Event type"
        options={options}
        value={value}
        onChange={(type) => (type === ASK ? setTyped("") : update({ type }))}
      />
      {typed !== undefined && (
        <FormDialog
          title="Filter by event type"
          verb="Apply"
          onSubmit={apply}
          onClose={() => setTyped(undefined)}
        >
          <TextField
            label="Name of the type"
            placeholder="invoice.paid"
            value={typed}
            onChange={setTyped}
          />
        </FormDialog>
      )}
    </>
  );
}

function rangeLabel({ since, until }: Range): string {
  return `${since ? formatTime(since, "minute") : "Start"} – ${until ? formatTime(until, "minute") : "now"}`;
}

export function PeriodFilter({ filters }: { filters: Filters }): ReactNode {
  const update = useSearchUpdate();
  const [typed, setTyped] = useState<Range>();
  const range = { since: localTime(filters.since), until: localTime(filters.until) };
  const chosen =
    range.since || range.until ? [{ value: CHOSEN_RANGE, label: rangeLabel(range) }] : [];
  const options = [
    { value: "", label: "Any time" },
    ...PERIODS,
    ...chosen,
    { value: ASK, label: "Choose dates…" },
  ];

  async function apply(given: Range): Promise<void> {
    update({ period: undefined, ...isoRange(given) });
    setTyped(undefined);
  }

  return (
    <>
      <Select
        label="Time"
        options={options}
        value={chosen[0]?.value ?? filters.period ?? ""}
        onChange={(period) =>
          period === ASK ? setTyped(range) : update({ period, since: undefined, until: undefined })
        }
      />
      {typed && (
        <FormDialog
          title="Filter by time"
          verb="Apply"
          onSubmit={() => apply(typed)}
          onClose={() => setTyped(undefined)}
        >
          <RangeFields range={typed} onChange={setTyped} />
        </FormDialog>
      )}
    </>
  );
}
