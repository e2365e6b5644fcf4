import type { ReactNode } from "react";
import type { Endpoint } from "waybill/client";
import { capitalised, counted } from "../text/format.js";
import { formatWaits } from "../text/waits.js";
import { Tags } from "../ui/badge.js";
import { Card, Facts } from "../ui/card.js";
import { CopyableId } from "../ui/copy-button.js";
import { profileTitle } from "./naming.js";

export function SettingsCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { ingest_sources: sources = [], template_group_ids: templates = [] } = endpoint.filters;
  const { rate_limit: rate, max_in_flight: inFlight } = endpoint;
  const headers = Object.keys(endpoint.headers).map((name) => `${name}: ••••••`);
  return (
    <Card title="Settings">
      <Facts
        of={{
          Id: <CopyableId id={endpoint.id} what="endpoint id" />,
          Profile: profileTitle(endpoint.profile),
          Events: endpoint.event_types.includes("*") ? (
            "All events"
          ) : (
            <Tags names={endpoint.event_types} />
          ),
          Sources: sources.map(capitalised).join(", "),
          Templates: templates.length > 0 && <Tags names={templates} />,
          Headers: headers.length > 0 && <Tags names={headers} />,
          Timeout: counted(endpoint.timeout_seconds, "second"),
          "Retries after": formatWaits(endpoint.retry_schedule) || "No retries",
          Rate: rate !== null && `At most ${counted(rate, "request")} a second`,
          "Open at once": inFlight !== null && `At most ${counted(inFlight, "request")}`,
          Order: endpoint.ordered && "Each resource's events in order",
        }}
      />
    </Card>
  );
}
