import { DAY, SECOND } from "../base/clock.js";
import { retryAfterMs } from "../base/retry-after.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { SendResult } from "../egress/outcome.js";
import { answerVerdict } from "../profiles/statuses.js";
import type { PendingDelivery } from "../store/queue.js";
import type { AttemptResult } from "../store/results.js";

const MAX_JITTER = 0.1;
const STATUSES_WITH_RETRY_AFTER = [429, 503];

export interface NextStep extends Pick<AttemptResult, "status" | "at"> {
  disablesEndpoint: boolean;
}

function askedWaitMs({ statusCode, retryAfter }: SendResult, now: number): number {
  if (retryAfter === null || !STATUSES_WITH_RETRY_AFTER.includes(statusCode ?? 0)) return 0;
  return retryAfterMs(retryAfter, now) ?? 0;
}

/** What becomes of a delivery after an attempt that ended `now`. An early one costs it no retry. */
export function nextStep(
  endpoint: Endpoint,
  delivery: PendingDelivery,
  result: SendResult,
  now: number,
  random: () => number,
  isEarly: boolean,
): NextStep {
  const { statusCode } = result;
  const verdict = statusCode === null ? "retry" : answerVerdict(endpoint.profile, statusCode);
  if (verdict === "acknowledged") return { status: "succeeded", at: now, disablesEndpoint: false };

  if (isEarly && verdict === "retry") {
    return { status: "pending", at: delivery.dueAt, disablesEndpoint: false };
  }

  const waitSeconds = endpoint.retrySchedule[delivery.attemptCount - (delivery.earlyProbes ?? 0)];
  if (verdict !== "retry" || waitSeconds === undefined || delivery.kind === "test") {
    return { status: "failed", at: now, disablesEndpoint: verdict === "disable" };
  }
  const jitter = 1 + MAX_JITTER * random();
  const askedMs = Math.min(askedWaitMs(result, now) * jitter, DAY);
  const at = now + Math.ceil(Math.max(waitSeconds * SECOND * jitter, askedMs));
  return { status: "pending", at, disablesEndpoint: false };
}
