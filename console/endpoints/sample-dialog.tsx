import { type ReactNode, useState } from "react";
import type { Endpoint } from "waybill/client";
import { Select } from "../ui/choices.js";
import { FieldGroup } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { useSubscribableTypes } from "./form/use-subscribable-types.js";

interface SampleDialogProps {
  endpoint: Endpoint;
  onSend(type: string): void;
  onClose(): void;
}

export function SampleDialog({ endpoint, onSend, onClose }: SampleDialogProps): ReactNode {
  const names = useSubscribableTypes().data?.map(({ name }) => name) ?? [];
  const [picked, setPicked] = useState<string>();
  const type =
    picked ?? names.find((name) => endpoint.event_types.includes(name)) ?? names[0] ?? "";

  async function send(): Promise<void> {
    onSend(type);
    onClose();
  }

  return (
    <FormDialog title="Send a sample event" verb="Send" onSubmit={send} onClose={onClose}>
      <FieldGroup
        label="Event type"
        hint="The catalogue's example, with “test”: true in its data. It is sent once, and never retried."
      >
        <Select
          label="Event type"
          options={names.map((name) => ({ value: name, label: name }))}
          value={type}
          onChange={setPicked}
        />
      </FieldGroup>
    </FormDialog>
  );
}
