import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CreditSettings } from "waybill/client";
import { api } from "../api/client.js";
import { changing } from "../api/query-client.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { splitList } from "../text/lists.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { Card, Facts } from "../ui/card.js";
import { Choice } from "../ui/choices.js";
import { TextField } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { notify } from "../ui/toasts.js";

/** The API's own messages name flags and members, which mean nothing to a customer. */
const MAIL_PROBLEMS: Record<NonNullable<CreditSettings["mail"]["problem"]>["code"], string> = {
  smtp_not_configured:
    "This server is not set up to send email. Credit events still reach your endpoints.",
  no_recipients: "Nobody is emailed, not even when the credits run out. Add a recipient.",
  no_warning_recipients: "Nobody is emailed a warning. Add a recipient.",
};

function percentages({ thresholds }: CreditSettings): string {
  return thresholds.map((threshold) => `${threshold}%`).join(", ");
}

function WarningsDialog({
  settings,
  onClose,
}: {
  settings: CreditSettings;
  onClose(): void;
}): ReactNode {
  const tenant = useTenantId();
  const [thresholds, setThresholds] = useState(percentages(settings));
  const [recipients, setRecipients] = useState(settings.recipients.join("\n"));
  const [sendsWarnings, setSendsWarnings] = useState(settings.warning_emails);

  async function save(): Promise<void> {
    const input = {
      thresholds: splitList(thresholds.replaceAll("%", " ")).map(Number),
      recipients: splitList(recipients),
      warning_emails: sendsWarnings,
    };
    await changing(api().credits.putSettings(tenant, input));
    notify("Warnings saved");
    onClose();
  }

  return (
    <FormDialog title="Edit warnings" verb="Save" onSubmit={save} onClose={onClose}>
      <TextField
        label="Thresholds"
        name="thresholds"
        hint="Two to four increasing percentages from 1 to 99. Running out is always reported."
        value={thresholds}
        onChange={setThresholds}
      />
      <TextField
        label="Recipients"
        name="recipients"
        render={<textarea rows={3} />}
        hint="Up to 10 email addresses, one a line."
        value={recipients}
        onChange={setRecipients}
      />
      <Choice
        label="Email a warning at each threshold"
        hint="The email about running out cannot be turned off."
        checked={sendsWarnings}
        onChange={setSendsWarnings}
      />
    </FormDialog>
  );
}

export function Warnings({ settings }: { settings: CreditSettings }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { problem, exhaustion_to: exhaustionTo } = settings.mail;
  const edit = canManage() && (
    <Button icon={Pencil} onClick={() => setEditing(true)}>
      Edit
    </Button>
  );
  return (
    <Card
      title="Warnings"
      description="Each threshold causes one event and one email in a cycle."
      action={edit}
    >
      <Facts
        of={{
          Thresholds: percentages(settings),
          Recipients: settings.recipients.join(", ") || "None",
          "Warning emails": settings.warning_emails ? "On" : "Off",
          "On running out": exhaustionTo.length > 0 && `Email ${exhaustionTo.join(", ")}`,
        }}
      />
      {problem && <Callout tone="warn">{MAIL_PROBLEMS[problem.code]}</Callout>}
      {isEditing && <WarningsDialog settings={settings} onClose={() => setEditing(false)} />}
    </Card>
  );
}
