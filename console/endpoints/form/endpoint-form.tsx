import { Link, useBlocker } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { Form, SubmitButton } from "../../ui/form.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { DestinationSection } from "./destination-section.js";
import type { Draft, SectionProps } from "./draft.js";
import { EventsSection } from "./events-section.js";
import { FiltersSection } from "./filters-section.js";
import { HeadersSection } from "./headers-section.js";
import { LimitsSection } from "./limits-section.js";
import { ProfileSection } from "./profile-section.js";
import { RetriesSection } from "./retries-section.js";
import "./endpoint-form.css";

interface EndpointFormProps {
  initial: Draft;
  isNew: boolean;
  /** Also gets the draft as it was when the form opened. */
  onSubmit(draft: Draft, original: Draft): Promise<void>;
}

/** A new setting is a member of `Draft`, a line of `settingsOf`, and a field in a section. */
export function EndpointForm({ initial, isNew, onSubmit }: EndpointFormProps): ReactNode {
  const [original] = useState(initial);
  const [draft, setDraft] = useState(initial);
  const change = (changes: Partial<Draft>): void =>
    setDraft((before) => ({ ...before, ...changes }));
  const section: SectionProps = { draft, isNew, change };
  const leaving = useBlocker({
    shouldBlockFn: () => true,
    disabled: draft === original,
    withResolver: true,
  });

  const actions = (
    <div className="form-actions row">
      <Link to=".." className="button" activeOptions={{ exact: true }}>
        Cancel
      </Link>
      <SubmitButton>{isNew ? "Add endpoint" : "Save changes"}</SubmitButton>
    </div>
  );
  return (
    <>
      <Form onSubmit={() => onSubmit(draft, original)} actions={actions}>
        <DestinationSection {...section} />
        <ProfileSection {...section} />
        <EventsSection {...section} />
        <FiltersSection {...section} />
        {!draft.isPull && <HeadersSection {...section} />}
        <RetriesSection {...section} />
        <LimitsSection {...section} />
      </Form>
      {leaving.status === "blocked" && (
        <FormDialog
          title="Discard your changes?"
          verb="Discard"
          isDangerous
          onSubmit={async () => leaving.proceed()}
          onClose={leaving.reset}
        >
          <p>What you have entered here has not been saved.</p>
        </FormDialog>
      )}
    </>
  );
}
