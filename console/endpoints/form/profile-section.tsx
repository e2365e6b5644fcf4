import type { ReactNode } from "react";
import { useProfiles } from "../../api/queries.js";
import { Radios } from "../../ui/choices.js";
import { FieldGroup } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import { profileTitle } from "../naming.js";
import { GENERATED_SECRET, SecretFields } from "../secret-fields.js";
import { type SectionProps, subscriptionTo } from "./draft.js";
import { useSubscribableTypes } from "./use-subscribable-types.js";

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
