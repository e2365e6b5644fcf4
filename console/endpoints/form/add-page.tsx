import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { Endpoint, Profile } from "waybill/client";
import { api } from "../../api/client.js";
import { useProfiles } from "../../api/queries.js";
import { queryClient } from "../../api/query-client.js";
import { useTenantId } from "../../session/use-tenant-id.js";
import { Page } from "../../shell/page.js";
import { Loaded } from "../../ui/loaded.js";
import { notify } from "../../ui/toasts.js";
import { ownSecret } from "../secret-fields.js";
import { NewSecretDialog } from "../verification-code.js";
import { BackToEndpoints } from "../with-endpoint.js";
import { type Draft, draftOf, settingsOf } from "./draft.js";
import { EndpointForm } from "./endpoint-form.js";
import { useSubscribableTypes } from "./use-subscribable-types.js";

export function AddEndpointPage(): ReactNode {
  const tenant = useTenantId();
  const navigate = useNavigate();
  const profiles = useProfiles();
  const types = useSubscribableTypes();
  const [made, setMade] = useState<{ id: string; secret: string; profile: Profile }>();

  async function open(id: Endpoint["id"]): Promise<void> {
    await queryClient.refetchQueries({ queryKey: ["endpoints"] });
    const params = { tenant, endpoint: id };
    await navigate({
      to: "/tenants/$tenant/endpoints/$endpoint",
      params,
      replace: true,
      ignoreBlocker: true,
    });
    notify("Endpoint added");
  }

  async function add(draft: Draft): Promise<void> {
    const { profile } = draft;
    const { id, secret } = await api().endpoints.create(tenant, {
      ...settingsOf(draft),
      profile: profile.name,
      secret: draft.secret.source === "none" ? null : ownSecret(draft.secret),
    });
    if (secret === null) await open(id);
    else setMade({ id, secret, profile });
  }

  return (
    <Page title="Add an endpoint" parent={<BackToEndpoints />}>
      <Loaded query={profiles}>
        {([first]) => (
          <Loaded query={types}>
            {(all) =>
              first && (
                <EndpointForm
                  isNew
                  initial={draftOf(
                    first,
                    all.map(({ name }) => name),
                  )}
                  onSubmit={add}
                />
              )
            }
          </Loaded>
        )}
      </Loaded>
      {made && <NewSecretDialog {...made} onClose={() => open(made.id)} />}
    </Page>
  );
}
