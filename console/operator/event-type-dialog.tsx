import { type ReactNode, useState } from "react";
import { type EventType, WaybillError } from "waybill/client";
import { api } from "../api/client.js";
import { FieldError } from "../api/errors.js";
import { changing } from "../api/query-client.js";
import { compacted, indented } from "../text/json-text.js";
import { Callout } from "../ui/callout.js";
import { TextField } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { notify } from "../ui/toasts.js";

const NAME = /^[\w-]+(\.[\w-]+)*$/;
const JSON_BOX = <textarea rows={7} className="code-input" />;

/** Gives the text itself, so that numbers go as they were typed. */
function checkedJson(field: string, text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new FieldError(field, `This is not JSON. ${(error as Error).message}`);
  }
}

/** A fault at `schema.properties.total.type` belongs beside the box that holds the schema. */
function besideItsBox(error: Error): never {
  const box = error instanceof WaybillError && /^(example|schema)\b/.exec(error.field ?? "");
  throw box ? new FieldError(box[0], error.message) : error;
}

interface EventTypeDialogProps {
  /** Left out for a new one. */
  saved?: EventType | undefined;
  catalogue: readonly EventType[];
  onClose(): void;
}

export function EventTypeDialog({ saved, catalogue, onClose }: EventTypeDialogProps): ReactNode {
  const [name, setName] = useState(saved?.name ?? "");
  const [description, setDescription] = useState(saved?.description ?? "");
  const [example, setExample] = useState(() => indented(saved?.raw_example ?? "{}"));
  const [schema, setSchema] = useState(saved?.schema ? JSON.stringify(saved.schema, null, 2) : "");
  const namesake = saved ? undefined : catalogue.find((type) => type.name === name.trim());

  async function save(): Promise<void> {
    if (!NAME.test(name.trim()))
      throw new FieldError("id", "Use words of letters, digits, _ and -, joined by dots.");
    if (namesake?.built_in === false)
      throw new FieldError("id", "You have a type of this name already. Edit that one.");
    const input = {
      description: description.trim(),
      example: compacted(checkedJson("example", example)),
      schema: schema.trim() ? checkedJson("schema", schema) : null,
    };
    await changing(api().eventTypes.put(name.trim(), input)).catch(besideItsBox);
    notify("Event type saved");
    onClose();
  }

  return (
    <FormDialog
      title={saved ? `Edit ${saved.name}` : "Add an event type"}
      verb="Save"
      shape="wide"
      onSubmit={save}
      onClose={onClose}
    >
      {!saved && (
        <TextField
          label="Name"
          name="id"
          placeholder="invoice.paid"
          value={name}
          onChange={setName}
        />
      )}
      {namesake?.built_in && (
        <Callout tone="warn" title="This is the name of a built-in event">
          If you take it, you publish it yourself, and reports no longer cause it for any tenant.
        </Callout>
      )}
      <TextField
        label="Description"
        name="description"
        render={<textarea rows={2} />}
        value={description}
        onChange={setDescription}
      />
      <TextField
        label="Example data"
        name="example"
        hint="A JSON object, which tests send. Every tenant sees it, so keep real data out."
        render={JSON_BOX}
        value={example}
        onChange={setExample}
      />
      <TextField
        label="JSON Schema"
        name="schema"
        isOptional
        hint="The example must pass it, and so must every publish from now on."
        render={JSON_BOX}
        value={schema}
        onChange={setSchema}
      />
    </FormDialog>
  );
}
