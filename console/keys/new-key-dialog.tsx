import { type ReactNode, useState } from "react";
import type { NewKey } from "waybill/client";
import { refreshInBackground } from "../api/query-client.js";
import { type Option, Radios } from "../ui/choices.js";
import { FieldGroup, TextField } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { ShownOnce } from "../ui/shown-once.js";

export interface KeyMaking<Role extends string> {
  /** The one that may do least comes first, and is the default. */
  roles: readonly [Option<Role>, ...Option<Role>[]];
  create(input: { role: NoInfer<Role>; name: string | null }): Promise<NewKey>;
}

export function NewKeyDialog<Role extends string>({
  roles,
  create,
  onClose,
}: KeyMaking<Role> & { onClose(): void }): ReactNode {
  const [name, setName] = useState("");
  const [role, setRole] = useState(roles[0].value);
  const [key, setKey] = useState<string>();

  async function make(): Promise<void> {
    setKey((await create({ role, name: name.trim() || null })).key);
    refreshInBackground();
  }

  if (key) return <ShownOnce title="Your new key" what="key" value={key} onClose={onClose} />;
  return (
    <FormDialog title="Create a key" verb="Create key" onSubmit={make} onClose={onClose}>
      <TextField
        label="Name"
        name="name"
        isOptional
        placeholder="What will use it"
        value={name}
        onChange={setName}
      />
      <FieldGroup label="Role">
        <Radios options={roles} value={role} onChange={setRole} />
      </FieldGroup>
    </FormDialog>
  );
}
