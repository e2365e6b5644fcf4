import { Type } from "@sinclair/typebox";
import { OUTCOMES } from "../../egress/outcome.js";
import { DescribedTime, PlatformId, Time } from "./common.js";
import { Closed, Nullable, OneOf } from "./keywords.js";

const Interval = OneOf(["minute", "hour", "day"]);

const SuccessRate = Nullable(Type.Number({ minimum: 0, maximum: 1 }), {
  description: "The share of attempts that succeeded, or null if there were none.",
});

/** The query of `GET /tenants/{tenant}/stats`. */
export const StatsQuery = Closed({
  since: Type.Optional(DescribedTime("By default, 24 hours before `until`.")),
  until: Type.Optional(DescribedTime("By default, now.")),
  interval: Type.Optional(Interval),
  endpoint_id: Type.Optional(PlatformId),
});

const FIGURES = {
  attempts: Type.Integer(),
  succeeded: Type.Integer({ description: "Attempts that succeeded, each ending its delivery." }),
  failed: Type.Integer({ description: "Attempts that failed, whether retried or not." }),
  given_up: Type.Integer({ description: "Deliveries that failed for good." }),
  success_rate: SuccessRate,
  latency_ms: Nullable(
    Closed({ mean: Type.Number(), p50: Type.Number(), p95: Type.Number(), max: Type.Number() }),
    { description: "Of all attempts. The percentiles are estimated from a histogram." },
  ),
};

/** The answer of `GET /tenants/{tenant}/stats`. */
export const StatsAnswer = Closed(
  {
    since: DescribedTime("The start of the first bucket."),
    until: DescribedTime("The end of the last bucket."),
    interval: Interval,
    totals: Closed(FIGURES),
    buckets: Type.Array(Closed({ start: Time, ...FIGURES }), {
      description: "Oldest first, with empty ones. Days are UTC days.",
    }),
  },
  { title: "Stats" },
);

export const BACKLOG = {
  pending: Type.Integer(),
  oldest_pending_at: Nullable(Time, { description: "When the oldest of them was made." }),
};

export const EndpointHealth = Closed(
  {
    endpoint_id: PlatformId,
    state: OneOf(["healthy", "degraded", "failing", "idle", "disabled"]),
    succeeded: Type.Integer({ description: "Attempts in this hour and the 23 before it." }),
    failed: Type.Integer({ description: "Attempts in this hour and the 23 before it." }),
    success_rate: SuccessRate,
    consecutive_failures: Type.Integer(),
    failing_since: Nullable(Time, { description: "The first failure since the last success." }),
    last_success_at: Nullable(Time),
    last_attempt: Nullable(
      Closed({ at: Time, outcome: OneOf(OUTCOMES), status_code: Nullable(Type.Integer()) }),
    ),
    ...BACKLOG,
  },
  { title: "EndpointHealth" },
);

/** The answer of `GET /tenants/{tenant}/endpoint-health`: every endpoint, newest first. */
export const EndpointHealthList = Closed({ data: Type.Array(EndpointHealth) });
