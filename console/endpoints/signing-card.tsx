import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../api/client.js";
import { changing } from "../api/query-client.js";
import { canManage } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { Card, Facts } from "../ui/card.js";
import { Dialog } from "../ui/dialog.js";
import { FormDialog } from "../ui/form-dialog.js";
import { Time } from "../ui/time.js";
import { notify } from "../ui/toasts.js";
import { RotateDialog } from "./rotate-dialog.js";
import { VerificationCode } from "./verification-code.js";
import type { EndpointProps } from "./with-endpoint.js";

export function SigningCard({ endpoint, profile }: EndpointProps): ReactNode {
  const tenant = useTenantId();
  const [dialog, setDialog] = useState<"rotate" | "clear" | "code">();
  const close = (): void => setDialog(undefined);
  const setAt = endpoint.secret_set_at;

  async function clear(): Promise<void> {
    await changing(api().endpoints.clearSecret(tenant, endpoint.id));
    close();
    notify("Secret cleared");
  }

  return (
    <Card title="Signing secret">
      {setAt ? (
        <Facts
          of={{
            "Set on": <Time at={setAt} as="date" />,
            "Key version": endpoint.key_version,
            Header: <code>{profile.signature_header}</code>,
            "Signed text": <code>{profile.signed_text}</code>,
          }}
        />
      ) : (
        <Callout tone="warn" title="Requests are not signed">
          Your receiver cannot tell them from forgeries.
        </Callout>
      )}
      <div className="row">
        {canManage() && (
          <Button icon={RefreshCw} onClick={() => setDialog("rotate")}>
            {setAt ? "Rotate secret" : "Add a secret"}
          </Button>
        )}
        {setAt && <Button onClick={() => setDialog("code")}>Verification code</Button>}
        {setAt && canManage() && profile.allows_unsigned && (
          <Button onClick={() => setDialog("clear")}>Clear secret</Button>
        )}
      </div>
      {dialog === "rotate" && (
        <RotateDialog endpoint={endpoint} profile={profile} onClose={close} />
      )}
      {dialog === "code" && (
        <Dialog title="Verification code" shape="wide" onClose={close}>
          <VerificationCode profile={profile} />
        </Dialog>
      )}
      {dialog === "clear" && (
        <FormDialog
          title="Clear the signing secret?"
          verb="Clear secret"
          isDangerous
          onSubmit={clear}
          onClose={close}
        >
          <p>
            From now on, requests carry no signature. A receiver that checks one will refuse them,
            and one that does not will accept forgeries too.
          </p>
        </FormDialog>
      )}
    </Card>
  );
}
