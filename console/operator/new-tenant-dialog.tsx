import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { api } from "../api/client.js";
import { FieldError, hasStatus } from "../api/errors.js";
import { TextField } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";

/** The API would update a tenant that exists, which nobody who adds one means. */
async function checkFree(id: string): Promise<void> {
  if (!/^[\w-]{1,128}$/.test(id))
    throw new FieldError("id", "Use 1 to 128 letters, digits, _ or -.");
  try {
    await api().tenants.get(id);
  } catch (error) {
    if (hasStatus(error, 404)) return;
    throw error;
  }
  throw new FieldError("id", "A tenant has this id already.");
}

export function NewTenantDialog({ onClose }: { onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const [id, setId] = useState("");
  const [name, setName] = useState("");
  const [email, setEmail] = useState("");

  async function add(): Promise<void> {
    const tenant = id.trim();
    await checkFree(tenant);
    await api().tenants.put(tenant, {
      name: name.trim() || null,
      contact_email: email.trim() || null,
    });
    await navigate({ to: "/tenants/$tenant/endpoints", params: { tenant } });
  }

  return (
    <FormDialog title="Add a tenant" verb="Add tenant" onSubmit={add} onClose={onClose}>
      <TextField
        label="Id"
        name="id"
        hint="Your own id for this customer. It appears in payloads."
        value={id}
        onChange={setId}
      />
      <TextField label="Name" name="name" isOptional value={name} onChange={setName} />
      <TextField
        label="Contact email"
        name="contact_email"
        inputMode="email"
        isOptional
        value={email}
        onChange={setEmail}
      />
    </FormDialog>
  );
}
