import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/events.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type EventType = Static<typeof schemas.EventTypeAnswer>;

export class EventTypes extends Resource {
  list(options?: CallOptions): Listing<EventType> {
    return this.listing({ path: "/event-types" }, options);
  }
}
