import type { ReactNode } from "react";
import { Choice } from "../../ui/choices.js";
import { TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import type { SectionProps } from "./draft.js";

export function LimitsSection({ draft, change }: SectionProps): ReactNode {
  return (
    <FormSection
      title="Limits and order"
      description="Protect a receiver that is slow. A delivery that waits for its turn spends no attempt."
    >
      <TextField
        label="Requests a second"
        name="rate_limit"
        isOptional
        inputMode="decimal"
        placeholder="No limit"
        hint="0.5 is one request every two seconds."
        value={draft.rate}
        onChange={(rate) => change({ rate })}
      />
      <TextField
        label="Requests open at once"
        name="max_in_flight"
        isOptional
        inputMode="numeric"
        placeholder="Automatic"
        value={draft.inFlight}
        onChange={(inFlight) => change({ inFlight })}
      />
      <Choice
        label="Deliver each resource's events in order"
        hint="An event waits until the one before it, for the same resource, has succeeded or finally failed. Other resources go on."
        checked={draft.isOrdered}
        onChange={(isOrdered) => change({ isOrdered })}
      />
    </FormSection>
  );
}
