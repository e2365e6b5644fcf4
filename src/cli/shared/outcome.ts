import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt, DeliveryDetail } from "../../client/index.js";
import { EXIT_FAILED } from "./failure.js";
import type { Session } from "./session.js";
import { safeLine, shortened } from "./terminal-text.js";

const LONGEST_PAUSE_MS = 1000;

export type AttemptFacts = Pick<
  Attempt,
  "outcome" | "status_code" | "error_message" | "response_body" | "duration_ms"
>;

/** Such as `500 in 12 ms: database is locked`. */
export function describeAttempt(attempt: AttemptFacts): string {
  const said = (attempt.error_message ?? attempt.response_body ?? "").replace(/\s+/g, " ").trim();
  const head = `${attempt.status_code ?? attempt.outcome} in ${attempt.duration_ms} ms`;
  return said ? `${head}: ${safeLine(shortened(said, 200))}` : head;
}

/** Waits for the delivery's first attempt, and fails the command unless that succeeds. */
export async function firstOutcome(
  { waybill }: Session,
  tenant: string,
  id: string,
): Promise<DeliveryDetail> {
  for (let pause = 25; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    await sleep(pause);
    const delivery = await waybill.deliveries.get(tenant, id);
    if (delivery.status === "pending" && delivery.attempt_count === 0) continue;
    if (delivery.status !== "succeeded") process.exitCode = EXIT_FAILED;
    return delivery;
  }
}

export function describeOutcome(delivery: DeliveryDetail): string {
  const { id, event_type: type, status, attempts } = delivery;
  const last = attempts.at(-1);
  const verdict = status === "pending" ? "failed and will be retried" : status;
  return `${type} ${verdict}${last ? `, ${describeAttempt(last)}` : ""} (delivery ${id})`;
}

/** A test's result is the receiver's answer, and not that it was queued. */
export async function sendTest(
  session: Session,
  tenant: string,
  endpointId: string,
  type: string | undefined,
): Promise<void> {
  const sent = await session.waybill.endpoints.test(tenant, endpointId, { event_type: type });
  session.output.note(`Sent a test to the endpoint ${endpointId}. Waiting for its answer.`);
  const delivery = await firstOutcome(session, tenant, sent.delivery_id);
  await session.output.result(delivery, describeOutcome(delivery));
}
