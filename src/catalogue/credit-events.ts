import { Type } from "@sinclair/typebox";
import { type EventType, eventType } from "./event-type.js";

const CreditData = Type.Object(
  {
    cycle_id: Type.String(),
    granted: Type.Integer(),
    consumed: Type.Integer(),
    threshold_percent: Type.Integer({ description: "The threshold reached; 100 for exhaustion." }),
  },
  { title: "CreditData" },
);

export const CREDIT_EVENTS: readonly EventType[] = [
  eventType(
    "credit.threshold_reached",
    "The credits consumed reached a warning threshold. Sent once for each cycle and threshold.",
    CreditData,
    { cycle_id: "2027-03", granted: 1000, consumed: 904, threshold_percent: 90 },
  ),
  eventType("credit.exhausted", "A cycle's credits ran out. Sent once a cycle.", CreditData, {
    cycle_id: "2027-03",
    granted: 1000,
    consumed: 1000,
    threshold_percent: 100,
  }),
];
