import type { ReactNode } from "react";
import { useProfiles } from "../../api/queries.js";
import { toggled } from "../../text/lists.js";
import { formatWaits } from "../../text/waits.js";
import { Choice, Radios } from "../../ui/choices.js";
import { FieldGroup, TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import { profileTitle } from "../naming.js";
import { GENERATED_SECRET, SecretFields } from "../secret-fields.js";
import { type SectionProps, type Source, subscriptionTo } from "./draft.js";
import { useSubscribableTypes } from "./use-subscribable-types.js";

const METHODS = [
  { value: "push", label: "Send to a URL", hint: "Each event arrives as an HTTPS POST." },
  { value: "pull", label: "Let my receiver fetch", hint: "For one that has no public address." },
];

const SOURCES: [Source, string][] = [
  ["upload", "Uploads"],
  ["email", "Emails"],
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

export function ProfileSection({ draft, isNew, change }: SectionProps): ReactNode {
  const profiles = useProfiles().data ?? [];
  const catalogue = useSubscribableTypes().data?.map(({ name }) => name) ?? [];
  if (!isNew) return null;

  function choose(name: string): void {
    const profile = profiles.find((candidate) => candidate.name === name) ?? draft.profile;
    const oldDefaults = Object.entries(
      subscriptionTo(draft.profile.default_event_types, catalogue),
    );
    const isUntouched = oldDefaults.every(
      ([member, value]) => `${draft[member as keyof typeof draft]}` === `${value}`,
    );
    change({ profile, ...(isUntouched && subscriptionTo(profile.default_event_types, catalogue)) });
    if (draft.secret.source === "none" && !profile.allows_unsigned)
      change({ secret: GENERATED_SECRET });
  }

  const options = profiles.map(({ name, signature_header: header }) => ({
    value: name,
    label: profileTitle(name),
    hint: (
      <>
        Signs with <code>{header}</code>
      </>
    ),
  }));
  return (
    <FormSection
      title="Format"
      description="How requests are shaped, signed and retried. Choose the one that your receiver is written for: it cannot be changed later."
    >
      <FieldGroup label="Profile" name="profile">
        <Radios look="cards" options={options} value={draft.profile.name} onChange={choose} />
      </FieldGroup>
      <SecretFields
        profile={draft.profile}
        mayBeUnsigned={draft.profile.allows_unsigned}
        value={draft.secret}
        onChange={(secret) => change({ secret })}
      />
    </FormSection>
  );
}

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
