import type { ReactNode } from "react";
import type { Attempt } from "waybill/client";
import { formatMilliseconds } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { CodeBlock } from "../ui/code-block.js";
import { Disclosure, Disclosures } from "../ui/disclosure.js";
import { Time } from "../ui/time.js";

function AttemptRow({ attempt, isOpen }: { attempt: Attempt; isOpen: boolean }): ReactNode {
  const {
    number,
    outcome,
    status_code: status,
    response_body: answer,
    error_message: error,
  } = attempt;
  const summary = (
    <>
      <strong>Attempt {number}</strong>
      <Badge tone={outcome === "succeeded" ? "good" : "bad"} label={`${status ?? "No answer"}`} />
      <span className="attempt-times muted small">
        <Time at={attempt.started_at} /> · {formatMilliseconds(attempt.duration_ms)}
      </span>
    </>
  );
  return (
    <Disclosure summary={summary} isOpenAtFirst={isOpen}>
      <p className="muted small">
        Outcome <code>{outcome}</code>. {error ?? (answer === "" && "The answer had no body.")}
      </p>
      {answer && <CodeBlock label={`Answer to attempt ${number}`} kind="text" text={answer} />}
    </Disclosure>
  );
}

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <div className="stack tight">
      <h3>Attempts</h3>
      <Disclosures>
        {attempts.toReversed().map((attempt, place) => (
          <AttemptRow key={attempt.id} attempt={attempt} isOpen={place === 0} />
        ))}
      </Disclosures>
    </div>
  );
}
