import type { ReactNode } from "react";
import { Radios } from "../../ui/choices.js";
import { FieldGroup, TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import type { SectionProps } from "./draft.js";

const METHODS = [
  { value: "push", label: "Send to a URL", hint: "Each event arrives as an HTTPS POST." },
  { value: "pull", label: "Let my receiver fetch", hint: "For one that has no public address." },
];

export function DestinationSection({ draft, isNew, change }: SectionProps): ReactNode {
  const cancels =
    !isNew && draft.profile.edit_cancels_pending ? " Changing it cancels pending deliveries." : "";
  return (
    <FormSection title="Destination" description="Where this endpoint's events go.">
      <TextField
        label="Name"
        name="name"
        isOptional
        placeholder="Production invoices"
        value={draft.name}
        onChange={(name) => change({ name })}
      />
      {isNew && (
        <FieldGroup label="Method">
          <Radios
            look="cards"
            options={METHODS}
            value={draft.isPull ? "pull" : "push"}
            onChange={(method) => change({ isPull: method === "pull" })}
          />
        </FieldGroup>
      )}
      {!draft.isPull && (
        <TextField
          label="URL"
          name="url"
          inputMode="url"
          placeholder="https://example.com/webhooks"
          hint={`A public HTTPS address. Redirects are not followed.${cancels}`}
          value={draft.url}
          onChange={(url) => change({ url })}
        />
      )}
    </FormSection>
  );
}
