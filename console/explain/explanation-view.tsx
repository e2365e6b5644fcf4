import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Explanation } from "waybill/client";
import { capitalised } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Callout } from "../ui/callout.js";
import { Time } from "../ui/time.js";
import { EventVerdicts } from "./event-verdicts.js";

type Finding = Explanation["findings"][number];

const FINDING_TITLES: Record<Finding["reason"], string> = {
  still_waiting: "Still waiting",
  repeated_report: "A repeated report",
  imported_silently: "Imported without events",
  reprocessed: "Reprocessed",
  name_taken: "The platform sends this event itself",
  no_endpoints: "No endpoints",
  unknown: "Part of the past is not known",
};

function Timeline({ entries }: { entries: Explanation["timeline"] }): ReactNode {
  if (entries.length === 0) return <p className="muted">No report is on record.</p>;
  return (
    <ol className="timeline">
      {entries.map(({ at, kind, status, run, message }) => (
        <li key={`${at} ${kind} ${status} ${run}`}>
          <p>{message}</p>
          <p className="muted small">
            <Time at={at} />
          </p>
        </li>
      ))}
    </ol>
  );
}

export function ExplanationView({
  explanation,
  children,
}: {
  explanation: Explanation;
  children: ReactNode;
}): ReactNode {
  const { id, kind, status, findings, events } = explanation;
  return (
    <>
      <div className="row">
        <h2>
          <span className="muted">{capitalised(kind)}</span> {id}
        </h2>
        {status && <Badge label={capitalised(status.replaceAll("_", " "))} />}
        {explanation.other_kinds.map((other) => (
          <Link key={other} to="." search={{ id, kind: other }}>
            See the {other} with this id
          </Link>
        ))}
      </div>
      {findings.map(({ reason, message }) => (
        <Callout
          key={message}
          tone={reason === "unknown" ? "neutral" : "info"}
          title={FINDING_TITLES[reason]}
        >
          {message}
        </Callout>
      ))}
      <div className="explanation">
        <div className="stack tight">
          <h3>Timeline</h3>
          <Timeline entries={explanation.timeline} />
        </div>
        <div className="stack tight">
          <h3>Events</h3>
          {events.length === 0 && <p className="muted">No event is on record for it.</p>}
          {events.map((event) => (
            <EventVerdicts key={event.id} event={event} />
          ))}
          {children}
        </div>
      </div>
    </>
  );
}
