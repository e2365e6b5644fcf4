import { CREDIT_EVENTS } from "./credit-events.js";
import { DOCUMENT_EVENTS } from "./document-events.js";
import type { EventType } from "./event-type.js";
import { LANDING_EVENTS } from "./landing-events.js";
import { OPERATIONAL_EVENTS } from "./operational-events.js";
import { TASK_EVENTS } from "./task-events.js";
import { TEST_EVENTS } from "./test-events.js";

/** After a change here, `npm run generate` rewrites the event reference and the receiver's types. */
export const BUILT_IN_EVENT_TYPES: ReadonlyMap<string, EventType> = new Map(
  [
    ...TASK_EVENTS,
    ...DOCUMENT_EVENTS,
    ...LANDING_EVENTS,
    ...CREDIT_EVENTS,
    ...TEST_EVENTS,
    ...OPERATIONAL_EVENTS,
  ].map((type) => [type.name, type]),
);
