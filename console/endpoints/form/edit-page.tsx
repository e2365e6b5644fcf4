import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { EndpointPatch } from "waybill/client";
import { api } from "../../api/client.js";
import { changing } from "../../api/query-client.js";
import { useTenantId } from "../../session/use-tenant-id.js";
import { Page } from "../../shell/page.js";
import { FormDialog } from "../../ui/form-dialog.js";
import { Loaded } from "../../ui/loaded.js";
import { notify } from "../../ui/toasts.js";
import { endpointName, profileTitle } from "../naming.js";
import { PendingWarning } from "../pending-warning.js";
import { BackToEndpoints, type EndpointProps, WithEndpoint } from "../with-endpoint.js";
import { changesBetween, type Draft, draftOf } from "./draft.js";
import { EndpointForm } from "./endpoint-form.js";
import { useSubscribableTypes } from "./use-subscribable-types.js";

function Content({ endpoint, profile }: EndpointProps): ReactNode {
  const tenant = useTenantId();
  const navigate = useNavigate();
  const types = useSubscribableTypes();
  const [question, setQuestion] = useState<{ answer(isConfirmed: boolean): void }>();

  // Asked within the form's own submission, so that a refusal still appears beside its field.
  async function mayApply({ url, headers }: EndpointPatch): Promise<boolean> {
    if (!profile.edit_cancels_pending || !endpoint.enabled || !(url || headers)) return true;
    const isConfirmed = await new Promise<boolean>((answer) => setQuestion({ answer }));
    setQuestion(undefined);
    return isConfirmed;
  }

  async function save(draft: Draft, original: Draft): Promise<void> {
    const changes = changesBetween(original, draft);
    if (!(await mayApply(changes))) return;
    await changing(api().endpoints.update(tenant, endpoint.id, changes));
    const params = { tenant, endpoint: endpoint.id };
    await navigate({ to: "/tenants/$tenant/endpoints/$endpoint", params, ignoreBlocker: true });
    notify("Changes saved");
  }

  return (
    <Page title={`Edit ${endpointName(endpoint)}`} parent={<BackToEndpoints />}>
      <Loaded query={types}>
        {(all) => (
          <EndpointForm
            isNew={false}
            initial={draftOf(
              profile,
              all.map(({ name }) => name),
              endpoint,
            )}
            onSubmit={save}
          />
        )}
      </Loaded>
      {question && (
        <FormDialog
          title="Change the URL or headers?"
          verb="Save and cancel them"
          isDangerous
          onSubmit={async () => question.answer(true)}
          onClose={() => question.answer(false)}
        >
          <PendingWarning endpointId={endpoint.id}>
            The {profileTitle(profile.name)} profile never sends a waiting delivery to changed
            settings. You can recover them afterwards.
          </PendingWarning>
        </FormDialog>
      )}
    </Page>
  );
}

export function EditEndpointPage(): ReactNode {
  return <WithEndpoint page={Content} />;
}
