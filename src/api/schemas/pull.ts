import { Type } from "@sinclair/typebox";
import { Label, Uuid } from "./common.js";
import { EventType } from "./events.js";
import { Closed, EXPECTED, Maybe, OneOf } from "./keywords.js";

export const DEFAULT_PULL_LIMIT = 10;
export const DEFAULT_WAIT_SECONDS = 20;

export const PullInput = Closed({
  limit: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 100,
      default: DEFAULT_PULL_LIMIT,
      description: "Each request's time runs from now, so take no more than you can answer.",
      [EXPECTED]: "a whole number from 1 to 100",
    }),
  ),
  wait_seconds: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 50,
      default: DEFAULT_WAIT_SECONDS,
      description: "How long to wait if nothing is due.",
      [EXPECTED]: "from 0 to 50 seconds",
    }),
  ),
});

export const PulledRequest = Closed(
  {
    receipt: Type.String({ description: "Names this attempt when you acknowledge it." }),
    delivery_id: Uuid,
    event_id: Uuid,
    event_type: EventType,
    attempt: Type.Integer({ minimum: 1 }),
    test: Type.Boolean(),
    timeout_seconds: Type.Number({ description: "How long you have to acknowledge it." }),
    headers: Type.Unsafe<Record<string, string>>(
      Type.Object({}, { additionalProperties: Type.String() }),
    ),
    body: Type.String({ description: "Its UTF-8 bytes are exactly what was signed." }),
  },
  { title: "PulledRequest" },
);

export const PullAnswer = Closed({ data: Type.Array(PulledRequest) });

export const Acknowledgment = Closed({
  receipt: Type.String({ maxLength: 256, [EXPECTED]: "the receipt of the fetched request" }),
  status_code: Type.Optional(
    Type.Integer({
      minimum: 200,
      maximum: 999,
      description: "The receiver's answer. Give this or `failure`.",
      [EXPECTED]: "a final HTTP status, such as 200",
    }),
  ),
  response_body: Maybe(Type.String(), {
    description: "History keeps the first 4 KiB, secrets redacted.",
  }),
  retry_after: Maybe(Type.String({ maxLength: 256 }), {
    description: "The answer's `Retry-After`.",
  }),
  failure: Type.Optional(
    OneOf(["timeout", "dns_failed", "connection_failed", "tls_failed"], {
      description: "Why the receiver gave no answer.",
    }),
  ),
  error_message: Type.Optional(Label),
});
