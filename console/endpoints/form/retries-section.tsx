import type { ReactNode } from "react";
import { formatWaits } from "../../text/waits.js";
import { TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import { profileTitle } from "../naming.js";
import type { SectionProps } from "./draft.js";

export function RetriesSection({ draft, change }: SectionProps): ReactNode {
  const { profile } = draft;
  return (
    <FormSection
      title="Retries"
      description={`Leave these blank for the defaults of the ${profileTitle(profile.name)} profile.`}
    >
      <TextField
        label="Timeout in seconds"
        name="timeout_seconds"
        isOptional
        inputMode="decimal"
        placeholder={`${profile.timeout_seconds}`}
        value={draft.timeout}
        onChange={(timeout) => change({ timeout })}
      />
      <TextField
        label="Waits between attempts"
        name="retry_schedule"
        isOptional
        placeholder={formatWaits(profile.retry_schedule)}
        hint="Up to 20, each of at most 7 days. Write “none” for a single attempt."
        value={draft.retries}
        onChange={(retries) => change({ retries })}
      />
    </FormSection>
  );
}
