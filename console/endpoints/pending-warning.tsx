import type { ReactNode } from "react";
import { useHealth } from "../api/queries.js";
import { counted } from "../text/format.js";
import { Callout } from "../ui/callout.js";

/** What a change that cancels an endpoint's pending deliveries will cost. */
export function PendingWarning({
  endpointId,
  children,
}: {
  endpointId: string;
  children: ReactNode;
}): ReactNode {
  const pending = useHealth().data?.get(endpointId)?.pending;
  const cost = pending
    ? counted(pending, "pending delivery", "pending deliveries")
    : "any pending deliveries";
  return (
    <Callout tone="warn" title={`This cancels ${cost}`}>
      {children}
    </Callout>
  );
}
