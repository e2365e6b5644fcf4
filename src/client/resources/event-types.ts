import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/events.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { JsonInput } from "../types.js";

export type EventType = Static<typeof schemas.EventTypeAnswer> & {
  /** `example` exactly as it was written. */
  raw_example: string;
};

export interface EventTypeInput {
  description: string;
  example: JsonInput;
  /** A JSON Schema that the example and every publish must pass. */
  schema?: JsonInput | null;
}

const rawInAnswer = { example: "raw" } as const;

export class EventTypes extends Resource {
  list(options?: CallOptions): Listing<EventType> {
    return this.listing({ path: "/event-types", rawInAnswer: { data: [rawInAnswer] } }, options);
  }

  async get(name: string, options?: CallOptions): Promise<EventType> {
    return this.transport.json(
      { method: "GET", path: path`/event-types/${name}`, rawInAnswer },
      options,
    );
  }

  async put(name: string, body: EventTypeInput, options?: CallOptions): Promise<EventType> {
    const rawInBody = { example: "raw", schema: "raw" } as const;
    return this.transport.json(
      { method: "PUT", path: path`/event-types/${name}`, body, rawInBody, rawInAnswer },
      options,
    );
  }

  async delete(name: string, options?: CallOptions): Promise<void> {
    return this.transport.json({ method: "DELETE", path: path`/event-types/${name}` }, options);
  }
}
