import type { VerifiedRequest } from "../profiles/open-envelope.js";
import type { EventData } from "./event-payloads.js";

export type BuiltInType = keyof EventData;
export type TestType = "endpoint.test" | "webhook.test";

/** The body that each built-in profile puts around an event's data. */
export interface Payloads<Type, Data> {
  standard: {
    id: string;
    type: Type;
    timestamp: string;
    tenant_id: string;
    resource_id: string | null;
    data: Data;
  };
  suparse: {
    webhook_version: "1";
    id: string;
    type: Type;
    created_at: string;
    team_id: string;
    data: Data;
  };
  pdfscribe: {
    id: string;
    type: Type;
    version: 1;
    resource_id: string | null;
    created_at: string;
    data: Data;
  };
  plainterms: {
    event: Type;
    /** Sent by Waybill, but not by Plainterms itself. */
    event_id?: string;
    timestamp: string;
    organization_id: string;
  } & (Type extends Exclude<BuiltInType, TestType> ? Data : { data: Data });
}

type ProfileName = keyof Payloads<string, object>;

interface TypedEvent<Type, Payload> extends Omit<VerifiedRequest, "type" | "payload"> {
  type: Type;
  payload: Payload;
}

type BuiltInEvent<P extends ProfileName> = {
  [Type in BuiltInType]: TypedEvent<Type, Payloads<Type, EventData[Type]>[P]>;
}[BuiltInType];

// Comparing `type` with a built-in name cannot rule out this case, whose type is any string. Its
// unknown members are therefore `never`, which leaves the built-in's members as they are.
type OtherEvent<P extends ProfileName> = TypedEvent<
  string,
  Payloads<string, never>[P] & Record<string, never>
>;

/** A verified event. Comparing `type` narrows `payload`; for a type of your own, cast its `data`. */
export type ReceivedEvent<P = string> = P extends ProfileName
  ? BuiltInEvent<P> | OtherEvent<P>
  : VerifiedRequest;
