import type { ReactNode } from "react";
import { toggled } from "../../text/lists.js";
import { Choice } from "../../ui/choices.js";
import { FieldGroup, TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import type { SectionProps, Source } from "./draft.js";

const SOURCES: [Source, string][] = [
  ["upload", "Uploads"],
  ["email", "Emails"],
];

export function FiltersSection({ draft, change }: SectionProps): ReactNode {
  return (
    <FormSection
      title="Filters"
      description="Narrow the events about tasks and documents. Start with none, and add them once a real event has arrived."
    >
      <FieldGroup label="Source" hint="With neither ticked, every source is sent.">
        {SOURCES.map(([source, label]) => (
          <Choice
            key={source}
            label={label}
            checked={draft.sources.includes(source)}
            onChange={(isChecked) => change({ sources: toggled(draft.sources, source, isChecked) })}
          />
        ))}
      </FieldGroup>
      <TextField
        label="Template groups"
        name="filters.template_group_ids"
        isOptional
        placeholder="All templates"
        hint="Their ids, with commas between. A completed task then holds only the matching documents."
        value={draft.templates}
        onChange={(templates) => change({ templates })}
      />
    </FormSection>
  );
}
