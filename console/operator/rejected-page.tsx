import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import type { RejectedEvent } from "waybill/client";
import { api } from "../api/client.js";
import { useListing } from "../api/paging.js";
import { Page } from "../shell/page.js";
import { Badge } from "../ui/badge.js";
import { Callout } from "../ui/callout.js";
import { Facts } from "../ui/card.js";
import { CodeBlock } from "../ui/code-block.js";
import { CopyableId } from "../ui/copy-button.js";
import { Disclosure, Disclosures } from "../ui/disclosure.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { Time } from "../ui/time.js";

function Rejected({ event }: { event: RejectedEvent }): ReactNode {
  const summary = (
    <>
      <code>{event.type}</code>
      <Badge label={event.tenant} />
      <span className="muted small summary-end">
        <Time at={event.created_at} />
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Callout tone="bad">{event.error.message}</Callout>
      <Facts
        of={{
          Id: <CopyableId id={event.id} what="event id" />,
          Resource: event.resource_id,
          "Idempotency key": event.idempotency_key,
        }}
      />
      <CodeBlock label="Data" kind="json" text={event.raw_data} />
    </Disclosure>
  );
}

export function RejectedPage(): ReactNode {
  const events = useListing(["rejected events"], () => api().events.listRejected());
  return (
    <Page
      title="Rejected events"
      description="Outbox events that were never sent. Mend the data or the schema, and publish them again."
    >
      <Loaded query={events}>
        {(all) =>
          all.length > 0 ? (
            <Disclosures>
              {all.map((event) => (
                <Rejected key={event.id} event={event} />
              ))}
            </Disclosures>
          ) : (
            <EmptyState icon={Inbox} title="Nothing has been rejected">
              On PostgreSQL, an event from <code>waybill.publish</code> is kept here if it fails its
              type's schema, or its idempotency key was taken meanwhile.
            </EmptyState>
          )
        }
      </Loaded>
      <LoadMore query={events} />
    </Page>
  );
}
