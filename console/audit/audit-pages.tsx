import { useSearch } from "@tanstack/react-router";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import type { AuditEntry } from "waybill/client";
import { api } from "../api/client.js";
import { useListing } from "../api/paging.js";
import { useEndpoints } from "../api/queries.js";
import { endpointName } from "../endpoints/naming.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Page } from "../shell/page.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Select } from "../ui/choices.js";
import { Disclosures } from "../ui/disclosure.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { SearchBox } from "../ui/search-box.js";
import { AuditEntryView } from "./audit-entry.js";
import { ACTION_TITLES, PLATFORM_ACTION } from "./wording.js";

const ACTIONS = Object.keys(ACTION_TITLES) as AuditEntry["action"][];

/** A name that the entry itself records, or the id where people choose the ids. */
function recordedName({ action, target_id: id, changes }: AuditEntry): string | undefined {
  if (PLATFORM_ACTION.test(action)) return id;
  const change = changes.find(({ field }) => field === "name");
  return (change?.to ?? change?.from ?? undefined) as string | undefined;
}

interface AuditLogProps {
  /** Null for the platform's log, which holds every tenant's too. */
  tenant: string | null;
  nameOf(entry: AuditEntry): string | undefined;
}

function AuditLog({ tenant, nameOf }: AuditLogProps): ReactNode {
  const search = useSearch({ strict: false });
  const update = useSearchUpdate();
  const actions = ACTIONS.filter((name) => tenant === null || !PLATFORM_ACTION.test(name));
  const action = actions.find((name) => name === search.action);
  const query = { action, target_id: search.target?.trim() || undefined };
  const entries = useListing(["audit log", tenant, query], () =>
    tenant === null ? api().auditLog.listAll(query) : api().auditLog.list(tenant, query),
  );
  const filter = (
    <Select
      label="Action"
      options={[
        { value: "", label: "All changes" },
        ...actions.map((value) => ({ value, label: ACTION_TITLES[value] })),
      ]}
      value={action ?? ""}
      onChange={(chosen) => update({ action: chosen })}
    />
  );
  return (
    <Page
      title="Audit log"
      description="Who changed which endpoint, secret, key or setting. It holds no secret."
      actions={filter}
    >
      <SearchBox
        label="Target id"
        placeholder="The whole id of an endpoint or key"
        value={search.target ?? ""}
        onChange={(target) => update({ target })}
      />
      <Loaded query={entries}>
        {(all) =>
          all.length > 0 ? (
            <Disclosures>
              {all.map((entry) => (
                <AuditEntryView
                  key={entry.id}
                  entry={entry}
                  targetName={nameOf(entry)}
                  namesTenant={tenant === null}
                />
              ))}
            </Disclosures>
          ) : (
            <EmptyState icon={ScrollText} title="No such change is on record">
              Each change is listed here as soon as it is made.
            </EmptyState>
          )
        }
      </Loaded>
      <LoadMore query={entries} />
    </Page>
  );
}

export function TenantAuditPage(): ReactNode {
  const endpoints = useEndpoints().data;
  function nameOf(entry: AuditEntry): string | undefined {
    const isAboutEndpoint = /^(endpoint|secret)\./.test(entry.action);
    const endpoint = isAboutEndpoint && endpoints?.find(({ id }) => id === entry.target_id);
    return endpoint ? endpointName(endpoint) : recordedName(entry);
  }
  return <AuditLog tenant={useTenantId()} nameOf={nameOf} />;
}

export function PlatformAuditPage(): ReactNode {
  return <AuditLog tenant={null} nameOf={recordedName} />;
}
