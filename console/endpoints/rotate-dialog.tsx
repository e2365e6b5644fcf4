import { type ReactNode, useState } from "react";
import { api } from "../api/client.js";
import { refreshInBackground } from "../api/query-client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { formatSpan } from "../text/format.js";
import { Callout } from "../ui/callout.js";
import { Select } from "../ui/choices.js";
import { FieldGroup } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { GENERATED_SECRET, ownSecret, SecretFields } from "./secret-fields.js";
import { NewSecretDialog } from "./verification-code.js";
import type { EndpointProps } from "./with-endpoint.js";

const OVERLAPS = [0, 3600, 86_400, 604_800];

function OverlapField({
  seconds,
  onChange,
}: {
  seconds: number;
  onChange(seconds: number): void;
}): ReactNode {
  const options = [...new Set([...OVERLAPS, seconds])].map((span) => ({
    value: `${span}`,
    label: span === 0 ? "At once" : `In ${formatSpan(span)}`,
  }));
  const label = "The old secret expires";
  return (
    <FieldGroup
      label={label}
      hint="Until then, requests carry both signatures. If the old secret has leaked, expire it at once."
    >
      <Select
        label={label}
        options={options}
        value={`${seconds}`}
        onChange={(value) => onChange(Number(value))}
      />
    </FieldGroup>
  );
}

export function RotateDialog({
  endpoint,
  profile,
  onClose,
}: EndpointProps & { onClose(): void }): ReactNode {
  const tenant = useTenantId();
  const [choice, setChoice] = useState(GENERATED_SECRET);
  const [overlap, setOverlap] = useState(profile.default_overlap_seconds);
  const [secret, setSecret] = useState<string>();

  async function rotate(): Promise<void> {
    const input = { secret: ownSecret(choice), overlap_seconds: overlap ?? undefined };
    setSecret((await api().endpoints.rotateSecret(tenant, endpoint.id, input)).secret);
    refreshInBackground();
  }

  if (secret) return <NewSecretDialog secret={secret} profile={profile} onClose={onClose} />;
  const isSigned = endpoint.secret_set_at !== null;
  return (
    <FormDialog
      title={isSigned ? "Rotate the signing secret" : "Add a signing secret"}
      verb={isSigned ? "Rotate secret" : "Add secret"}
      onSubmit={rotate}
      onClose={onClose}
    >
      {isSigned && overlap === null && (
        <Callout tone="warn" title="The old secret stops at once">
          Retries use the new one too. Update your receiver straight away, then recover whatever it
          refused in between.
        </Callout>
      )}
      <SecretFields profile={profile} mayBeUnsigned={false} value={choice} onChange={setChoice} />
      {isSigned && overlap !== null && <OverlapField seconds={overlap} onChange={setOverlap} />}
    </FormDialog>
  );
}
