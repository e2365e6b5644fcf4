import type { ReactNode } from "react";
import type { AuditEntry } from "waybill/client";
import { capitalised } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Facts } from "../ui/card.js";
import { CopyableId } from "../ui/copy-button.js";
import { Disclosure } from "../ui/disclosure.js";
import { Table } from "../ui/table.js";
import { Time } from "../ui/time.js";
import { ACTION_TITLES, actorTitle } from "./wording.js";

function shown(value: unknown): ReactNode {
  if (value === null) return <span className="muted">–</span>;
  return <code>{typeof value === "string" ? value : JSON.stringify(value)}</code>;
}

interface EntryProps {
  entry: AuditEntry;
  /** What its target is called, where that is known. */
  targetName: string | undefined;
  namesTenant: boolean;
}

export function AuditEntryView({ entry, targetName, namesTenant }: EntryProps): ReactNode {
  const { actor, changes } = entry;
  const summary = (
    <>
      <strong>{ACTION_TITLES[entry.action]}</strong>
      {targetName && <span>{targetName}</span>}
      {namesTenant && <Badge label={entry.tenant_id ?? "Platform"} />}
      <span className="muted small summary-end">
        {actorTitle(actor)} · <Time at={entry.created_at} />
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Facts
        of={{
          Target: <CopyableId id={entry.target_id} what="target id" />,
          Role: actor.role && capitalised(actor.role),
          "Key id": actor.key_id && <code>{actor.key_id}</code>,
          Session: actor.session_id && <code>{actor.session_id}</code>,
          Address: actor.address,
        }}
      />
      {changes.length > 0 && (
        <Table
          label="Changes"
          rows={changes}
          keyOf={({ field }) => field}
          columns={[
            { title: "Setting", folded: "lead", cell: ({ field }) => field },
            { title: "Before", folded: "labelled", cell: ({ from }) => shown(from) },
            { title: "After", folded: "labelled", cell: ({ to }) => shown(to) },
          ]}
        />
      )}
    </Disclosure>
  );
}
