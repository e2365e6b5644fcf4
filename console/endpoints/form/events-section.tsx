import type { ReactNode } from "react";
import type { EventType } from "waybill/client";
import { familiesOf } from "../../catalogue/families.js";
import { toggled } from "../../text/lists.js";
import { Choice, Radios } from "../../ui/choices.js";
import { FieldGroup, TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import type { SectionProps } from "./draft.js";
import { useSubscribableTypes } from "./use-subscribable-types.js";

const SCOPES = [
  { value: "all", label: "All events", hint: "Including types that are added later." },
  { value: "chosen", label: "Only the events I choose" },
];

interface FamilyProps {
  title: string;
  types: EventType[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

function Family({ title, types, chosen, onChange }: FamilyProps): ReactNode {
  const names = types.map(({ name }) => name);
  const others = chosen.filter((name) => !names.includes(name));
  const count = chosen.length - others.length;
  return (
    <fieldset aria-label={title}>
      <Choice
        label={title}
        checked={count === names.length}
        ref={(input) => {
          if (input) input.indeterminate = count > 0 && count < names.length;
        }}
        onChange={(isChecked) => onChange(isChecked ? [...others, ...names] : others)}
      />
      <div>
        {types.map(({ name, description }) => (
          <Choice
            key={name}
            label={<code title={description}>{name}</code>}
            checked={chosen.includes(name)}
            onChange={(isChecked) => onChange(toggled(chosen, name, isChecked))}
          />
        ))}
      </div>
    </fieldset>
  );
}

export function EventsSection({ draft, change }: SectionProps): ReactNode {
  const types = useSubscribableTypes().data ?? [];
  return (
    <FormSection title="Events" description="Subscribing never sends events from the past.">
      <FieldGroup label="Send">
        <Radios
          options={SCOPES}
          value={draft.wantsAllEvents ? "all" : "chosen"}
          onChange={(scope) => change({ wantsAllEvents: scope === "all" })}
        />
      </FieldGroup>
      {!draft.wantsAllEvents && (
        <>
          <div className="event-picker">
            {familiesOf(types).map(([title, members]) => (
              <Family
                key={title}
                title={title}
                types={members}
                chosen={draft.eventTypes}
                onChange={(eventTypes) => change({ eventTypes })}
              />
            ))}
          </div>
          <TextField
            label="Other types or patterns"
            name="event_types"
            isOptional
            placeholder="invoice.paid, task.*"
            value={draft.otherEventTypes}
            onChange={(otherEventTypes) => change({ otherEventTypes })}
          />
        </>
      )}
    </FormSection>
  );
}
