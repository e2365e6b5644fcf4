import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { MasterKeyStatus } from "waybill/client";
import { api } from "../api/client.js";
import { REFRESH_MS } from "../api/queries.js";
import { changing } from "../api/query-client.js";
import { counted } from "../text/format.js";
import { Tags } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { Callout } from "../ui/callout.js";
import { Card, Facts } from "../ui/card.js";
import { FormDialog } from "../ui/form-dialog.js";
import { Loaded } from "../ui/loaded.js";
import { notify } from "../ui/toasts.js";

const SOURCES = {
  file: {
    place: "master.key, in the data folder",
    steps:
      "The server makes a new key and adds it to master.key. Afterwards, copy that file to a safe place, and move the retired key's file there too.",
  },
  variable: {
    place: "WAYBILL_MASTER_KEY",
    steps:
      "Every node must have been started with the new key as WAYBILL_NEW_MASTER_KEY. Once the rotation has ended, make it their WAYBILL_MASTER_KEY.",
  },
};

/** It takes no key: one that is only in the server's memory would be lost at the next start. */
function RotateDialog({
  status,
  onClose,
}: {
  status: MasterKeyStatus;
  onClose(): void;
}): ReactNode {
  async function rotate(): Promise<void> {
    const { fingerprint } = await changing(api().masterKey.rotate());
    if (fingerprint === status.fingerprint)
      throw new Error("WAYBILL_NEW_MASTER_KEY is the key in use already. Set a new one first.");
    notify("The new master key is in use");
    onClose();
  }
  return (
    <FormDialog title="Rotate the master key?" verb="Rotate" onSubmit={rotate} onClose={onClose}>
      <p>{SOURCES[status.source].steps}</p>
      <p>Deliveries go on, and receivers notice nothing.</p>
      <Callout tone="warn">Keep the old key: backups made before now open only with it.</Callout>
    </FormDialog>
  );
}

function Status({ status }: { status: MasterKeyStatus }): ReactNode {
  const [isRotating, setRotating] = useState(false);
  const retiring = status.retiring_fingerprint;
  return (
    <>
      {retiring && (
        <Callout tone="warn" title="A rotation is under way">
          The old key, <code>{retiring}</code>, is still needed, with{" "}
          {counted(status.endpoints_to_reseal, "endpoint")} to go.
        </Callout>
      )}
      <Facts
        of={{
          Fingerprint: <code>{status.fingerprint}</code>,
          "Kept in": SOURCES[status.source].place,
          Nodes: status.nodes.map(({ name, fingerprints }) => (
            <div key={name} className="row">
              {name} holds <Tags names={fingerprints} />
            </div>
          )),
        }}
      />
      {!retiring && (
        <div className="row">
          <Button icon={RefreshCw} onClick={() => setRotating(true)}>
            Rotate master key
          </Button>
        </div>
      )}
      {isRotating && <RotateDialog status={status} onClose={() => setRotating(false)} />}
    </>
  );
}

export function MasterKeyCard(): ReactNode {
  const status = useQuery({
    queryKey: ["master key"],
    queryFn: () => api().masterKey.get(),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Card title="Master key" description="It seals every signing secret and header value.">
      <Loaded query={status}>{(data) => <Status status={data} />}</Loaded>
    </Card>
  );
}
