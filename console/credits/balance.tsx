import type { ReactNode } from "react";
import type { CreditCycle } from "waybill/client";
import { counted, formatCount } from "../text/format.js";
import { Badge } from "../ui/badge.js";
import { Card } from "../ui/card.js";
import type { Tone } from "../ui/tone.js";
import "./balance.css";

export function Balance({
  cycle,
  thresholds,
}: {
  cycle: CreditCycle;
  thresholds: number[];
}): ReactNode {
  const used = cycle.consumed_percent;
  let tone: Tone = thresholds.some((threshold) => used >= threshold) ? "warn" : "good";
  if (cycle.remaining === 0) tone = "bad";
  return (
    <Card
      title={`${counted(cycle.remaining, "credit")} left`}
      description={`${formatCount(cycle.consumed)} of ${formatCount(cycle.granted)} used in the cycle “${cycle.cycle_id}”`}
      action={<Badge tone={tone} label={cycle.remaining === 0 ? "Used up" : `${used}% used`} />}
    >
      <div className="balance" data-tone={tone} aria-hidden="true">
        <div style={{ width: `${used}%` }} />
        {thresholds.map((threshold) => (
          <span key={threshold} style={{ left: `${threshold}%` }}>
            {threshold}%
          </span>
        ))}
      </div>
    </Card>
  );
}
