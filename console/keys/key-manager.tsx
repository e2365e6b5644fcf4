import { KeyRound, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Key, Listing } from "waybill/client";
import { useListing } from "../api/paging.js";
import { changing } from "../api/query-client.js";
import { canManage } from "../session/state.js";
import { Page } from "../shell/page.js";
import { capitalised } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { EmptyState } from "../ui/empty-state.js";
import { FormDialog } from "../ui/form-dialog.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { Table } from "../ui/table.js";
import { Time } from "../ui/time.js";
import { notify } from "../ui/toasts.js";
import { type KeyMaking, NewKeyDialog } from "./new-key-dialog.js";

interface KeyManagerProps<Role extends string> extends KeyMaking<Role> {
  title: string;
  description: string;
  /** A tenant's id, or null for the platform. */
  owner: string | null;
  list(): Listing<Key>;
  revoke(id: string): Promise<void>;
}

function keyName({ name }: Key): string {
  return name?.trim() || "Unnamed key";
}

function KeyTable({ keys, onRevoke }: { keys: Key[]; onRevoke(key: Key): void }): ReactNode {
  return (
    <Table
      label="Keys"
      rows={keys}
      keyOf={({ id }) => id}
      columns={[
        { title: "Name", folded: "lead", cell: (key) => <strong>{keyName(key)}</strong> },
        { title: "Role", width: "140px", cell: ({ role }) => <Badge label={capitalised(role)} /> },
        { title: "Created", width: "160px", cell: (key) => <Time at={key.created_at} as="date" /> },
        canManage() && {
          title: "Actions",
          isUntitled: true,
          width: "100px",
          align: "end",
          folded: "trail",
          cell: (key) => (
            <Button
              variant="quiet"
              aria-label={`Revoke ${keyName(key)}`}
              onClick={() => onRevoke(key)}
            >
              Revoke
            </Button>
          ),
        },
      ]}
    />
  );
}

export function KeyManager<Role extends string>({
  title,
  description,
  owner,
  list,
  revoke,
  ...making
}: KeyManagerProps<Role>): ReactNode {
  const keys = useListing(["keys", owner], list);
  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<Key>();

  async function confirm({ id }: Key): Promise<void> {
    await changing(revoke(id));
    setDoomed(undefined);
    notify("Key revoked");
  }

  const create = canManage() && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      Create key
    </Button>
  );
  return (
    <Page title={title} description={description} actions={create}>
      <Loaded query={keys}>
        {(all) =>
          all.length > 0 ? (
            <KeyTable keys={all} onRevoke={setDoomed} />
          ) : (
            <EmptyState icon={KeyRound} title="No keys yet">
              A key lets code call the API. Give each program its own, so that you can revoke one
              without stopping the others.
            </EmptyState>
          )
        }
      </Loaded>
      <LoadMore query={keys} />
      {isCreating && <NewKeyDialog {...making} onClose={() => setCreating(false)} />}
      {doomed && (
        <FormDialog
          title="Revoke this key?"
          verb="Revoke"
          isDangerous
          onSubmit={() => confirm(doomed)}
          onClose={() => setDoomed(undefined)}
        >
          <p>
            <strong>{keyName(doomed)}</strong> stops working at once, and so does every console
            session that came from it.
          </p>
        </FormDialog>
      )}
    </Page>
  );
}
