import type { ReactNode } from "react";
import { SERVER_URL } from "../api/client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Card } from "../ui/card.js";
import { CodeBlock } from "../ui/code-block.js";

/** How a pull endpoint's events reach its receiver. */
export function FetchingCard({ endpointId }: { endpointId: string }): ReactNode {
  const command = [
    `waybill listen --url ${SERVER_URL}`,
    `--tenant ${useTenantId()} --endpoint ${endpointId}`,
    "--forward-to http://localhost:3000/hooks",
  ].join(" \\\n  ");
  return (
    <Card
      title="Fetching"
      description="Events wait here until they are fetched. Run this beside your receiver, with an admin key in WAYBILL_KEY."
    >
      <CodeBlock label="Command" kind="text" text={command} />
    </Card>
  );
}
