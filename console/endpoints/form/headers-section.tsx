import { Plus, X } from "lucide-react";
import type { ClipboardEvent, ReactNode } from "react";
import { Button, IconButton } from "../../ui/button.js";
import { FieldGroup, TextField } from "../../ui/fields.js";
import { FormSection } from "../../ui/form-section.js";
import type { SectionProps } from "./draft.js";
import { type HeaderRow, newHeaderRow, pastedHeaderRows } from "./header-rows.js";

const MAX_HEADERS = 10;

interface HeaderFieldsProps {
  row: HeaderRow;
  number: number;
  replaceWith(...rows: HeaderRow[]): void;
}

function HeaderFields({ row, number, replaceWith }: HeaderFieldsProps): ReactNode {
  const isSaved = row.mask !== undefined;
  function onPaste(event: ClipboardEvent): void {
    const pasted = pastedHeaderRows(event.clipboardData.getData("text"));
    if (isSaved || pasted.length === 0) return;
    event.preventDefault();
    replaceWith(...pasted);
  }
  return (
    <div className="header-fields">
      <TextField
        label={`Header ${number} name`}
        isLabelHidden
        placeholder="Name"
        readOnly={isSaved}
        value={row.name}
        onChange={(name) => replaceWith({ ...row, name })}
        onPaste={onPaste}
      />
      <TextField
        label={`Header ${number} value`}
        isLabelHidden
        name={`headers.${row.name.trim()}`}
        placeholder={isSaved ? "•••••••• (unchanged)" : "Value"}
        value={row.value}
        onChange={(value) => replaceWith({ ...row, value })}
      />
      <IconButton label={`Remove header ${number}`} icon={X} onClick={() => replaceWith()} />
    </div>
  );
}

export function HeadersSection({ draft: { headers }, change }: SectionProps): ReactNode {
  return (
    <FormSection
      title="Headers"
      description="Sent with every request, such as a token for your gateway."
    >
      <FieldGroup
        label="Custom headers"
        name="headers"
        hint="Values are encrypted, and never shown again. Leave a saved one blank to keep it."
      >
        {headers.map((row, index) => (
          <HeaderFields
            key={row.key}
            row={row}
            number={index + 1}
            replaceWith={(...rows) => change({ headers: headers.toSpliced(index, 1, ...rows) })}
          />
        ))}
        {headers.length < MAX_HEADERS && (
          <div>
            <Button icon={Plus} onClick={() => change({ headers: [...headers, newHeaderRow()] })}>
              Add header
            </Button>
          </div>
        )}
      </FieldGroup>
    </FormSection>
  );
}
