import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/events.js";
import { path } from "../address.js";
import { idempotencyHeader, newIdempotencyKey, type PublishOptions } from "../idempotency.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { JsonInput, JsonObject, WithDates } from "../types.js";

export type EventQuery = WithDates<Static<typeof schemas.EventQuery>>;
export type AcceptedEvent = Static<typeof schemas.AcceptedAnswer>;
export type EventInput = Omit<Static<typeof schemas.EventInput>, "data"> & { data: JsonInput };
export type BatchEvent = Omit<Static<typeof schemas.BatchInput>["events"][number], "data"> &
  EventInput;
export type Event = Omit<Static<typeof schemas.EventAnswer>, "data"> & {
  data: JsonObject;
  /** `data` exactly as it was written. */
  raw_data: string;
};
export type RejectedEventQuery = Static<typeof schemas.RejectedEventQuery>;
export type RejectedEvent = Omit<Static<typeof schemas.RejectedEventAnswer>, "data"> &
  Pick<Event, "data" | "raw_data">;

const EVENT = { data: "raw" } as const;

export class Events extends Resource {
  async publish(
    tenant: string,
    body: EventInput,
    options?: PublishOptions,
  ): Promise<AcceptedEvent> {
    return this.transport.json(
      {
        method: "POST",
        path: path`/tenants/${tenant}/events`,
        headers: idempotencyHeader(options?.idempotencyKey),
        body,
        rawInBody: EVENT,
        repeatable: true,
      },
      options,
    );
  }

  /** All or nothing. An event without an `idempotency_key` gets the call's key and its own index. */
  async publishBatch(
    events: readonly BatchEvent[],
    options?: PublishOptions,
  ): Promise<AcceptedEvent[]> {
    const key = options?.idempotencyKey ?? newIdempotencyKey();
    const keyed = events.map((event, index) => ({
      ...event,
      idempotency_key: event.idempotency_key ?? `${key}:${index}`,
    }));
    const answer = await this.transport.json<Static<typeof schemas.BatchAnswer>>(
      {
        method: "POST",
        path: "/events/batch",
        body: { events: keyed },
        rawInBody: { events: [EVENT] },
        repeatable: true,
      },
      options,
    );
    return answer.data;
  }

  list(tenant: string, query?: EventQuery, options?: CallOptions): Listing<Event> {
    return this.listing(
      { path: path`/tenants/${tenant}/events`, query, rawInAnswer: { data: [EVENT] } },
      options,
    );
  }

  /** What the outbox took, and a node then had to refuse. */
  listRejected(query?: RejectedEventQuery, options?: CallOptions): Listing<RejectedEvent> {
    return this.listing(
      { path: "/rejected-events", query, rawInAnswer: { data: [EVENT] } },
      options,
    );
  }

  async get(tenant: string, id: string, options?: CallOptions): Promise<Event> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/events/${id}`, rawInAnswer: EVENT },
      options,
    );
  }
}
