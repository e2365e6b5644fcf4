import { Type } from "@sinclair/typebox";
import { type EventType, eventType } from "./event-type.js";
import { TaskResult } from "./task-events.js";

const SampleTask = Type.Object(
  { id: Type.String(), status: Type.Literal("completed") },
  { title: "SampleTask" },
);

const EndpointTest = Type.Object(
  {
    test: Type.Literal(true),
    task: Type.Optional(SampleTask),
    result_mode: Type.Optional(Type.Literal("inline")),
    documents: Type.Optional(Type.Array(TaskResult)),
  },
  { title: "EndpointTest" },
);

export const TEST_EVENTS: readonly EventType[] = [
  eventType(
    "endpoint.test",
    "Somebody asked for a test of the endpoint. In the `suparse` profile it holds a sample task.",
    EndpointTest,
    { test: true },
  ),
  eventType(
    "webhook.test",
    "Somebody asked for a test of an endpoint that has the `pdfscribe` profile.",
    Type.Object({ test: Type.Literal(true) }, { title: "WebhookTest" }),
    { test: true },
  ),
];
