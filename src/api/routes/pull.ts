import type { Static } from "@sinclair/typebox";
import { SECOND } from "../../base/clock.js";
import { invalid } from "../../base/refusal.js";
import { MIB } from "../../base/sizes.js";
import { keptResponse } from "../../delivery/redact.js";
import { HELD_BODY_BYTES } from "../../egress/answer.js";
import { noAnswer, outcomeOfStatus, type SendResult } from "../../egress/outcome.js";
import type { Fetched } from "../../pull/fetch.js";
import { authenticate } from "../access.js";
import { ADMINS, type Route, route } from "../route.js";
import { DeliveryAnswer } from "../schemas/deliveries.js";
import {
  Acknowledgment,
  DEFAULT_PULL_LIMIT,
  DEFAULT_WAIT_SECONDS,
  PullAnswer,
  type PulledRequest,
  PullInput,
} from "../schemas/pull.js";
import { showDelivery } from "./deliveries.js";

const ENDPOINT = "/tenants/{tenant}/endpoints/{id}";

function showRequest(fetched: Fetched): Static<typeof PulledRequest> {
  const { delivery, headers } = fetched;
  const pairs = headers.flatMap((name, at) => (at % 2 ? [] : [[name, headers[at + 1]]]));
  return {
    receipt: fetched.receipt,
    delivery_id: delivery.id,
    event_id: delivery.eventId,
    event_type: delivery.eventType,
    attempt: delivery.attemptCount + 1,
    test: delivery.kind === "test",
    timeout_seconds: fetched.timeoutSeconds,
    headers: Object.fromEntries(pairs),
    body: fetched.body.toString(),
  };
}

function resultOf(given: Static<typeof Acknowledgment>): SendResult {
  const { status_code: statusCode, failure, error_message: message } = given;
  if (statusCode !== undefined && failure === undefined && message === undefined) {
    return {
      outcome: outcomeOfStatus(statusCode),
      statusCode,
      errorMessage: null,
      responseBody: Buffer.from(given.response_body ?? "").subarray(0, HELD_BODY_BYTES),
      retryAfter: given.retry_after ?? null,
    };
  }
  if (failure !== undefined && statusCode === undefined && !given.response_body) {
    const usual = failure === "timeout" ? "Request timed out" : "The receiver gave no answer";
    return noAnswer(failure, keptResponse(Buffer.from(message ?? usual), []));
  }
  throw invalid(
    "Give either status_code, with any response_body, or failure, with any error_message.",
  ).about("status_code");
}

export const pullRoutes: Route[] = [
  route({
    name: "pullRequests",
    method: "POST",
    path: `${ENDPOINT}/pull`,
    summary: "Fetch a pull endpoint's signed requests, waiting for some if none is due",
    description: "Each starts an attempt, which times out unless it is acknowledged.",
    roles: ADMINS,
    body: PullInput,
    answers: { 200: PullAnswer },
    async handle({ params, body, request }, services) {
      const { socket } = request.raw;
      const gone = new AbortController();
      const onClose = (): void => gone.abort();
      if (socket.destroyed) onClose();
      socket.once("close", onClose);
      try {
        const fetched = await services.pulls.poll(params.tenant, params.id, {
          limit: body.limit ?? DEFAULT_PULL_LIMIT,
          waitMs: (body.wait_seconds ?? DEFAULT_WAIT_SECONDS) * SECOND,
          signal: gone.signal,
          checkCaller: () => authenticate(services, request),
        });
        return { status: 200, body: { data: fetched.map(showRequest) } };
      } finally {
        socket.off("close", onClose);
      }
    },
  }),
  route({
    name: "acknowledgeRequest",
    method: "POST",
    path: `${ENDPOINT}/acknowledge`,
    summary: "Report how the receiver answered a fetched request",
    description: "The endpoint's retry policy judges the answer. It is safe to repeat.",
    roles: ADMINS,
    body: Acknowledgment,
    maxBodyBytes: MIB,
    answers: { 200: DeliveryAnswer },
    async handle({ params, body }, { pulls }) {
      const delivery = await pulls.acknowledge(
        params.tenant,
        params.id,
        body.receipt,
        resultOf(body),
      );
      return { status: 200, body: showDelivery(delivery) };
    },
  }),
];
