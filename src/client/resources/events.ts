import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/events.js";
import { REPEATED_EVENTS_HEADER } from "../../base/repeated-events.js";
import { path } from "../address.js";
import { idempotencyHeader, newIdempotencyKey, type PublishOptions } from "../idempotency.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { ApiRequest, CallOptions } from "../transport.js";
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

export interface EventOptions extends PublishOptions {
  /** Called if any of the events were there already under their keys, with how many. */
  onRepeated?: (count: number) => void;
}

const EVENT = { data: "raw" } as const;

export class Events extends Resource {
  async publish(tenant: string, body: EventInput, options?: EventOptions): Promise<AcceptedEvent> {
    return this.#submit(
      {
        path: path`/tenants/${tenant}/events`,
        headers: idempotencyHeader(options?.idempotencyKey),
        body,
        rawInBody: EVENT,
      },
      options,
    );
  }

  /** All or nothing. An event without an `idempotency_key` gets the call's key and its own index. */
  async publishBatch(
    events: readonly BatchEvent[],
    options?: EventOptions,
  ): Promise<AcceptedEvent[]> {
    const key = options?.idempotencyKey ?? newIdempotencyKey();
    const keyed = events.map((event, index) => ({
      ...event,
      idempotency_key: event.idempotency_key ?? `${key}:${index}`,
    }));
    const answer = await this.#submit<Static<typeof schemas.BatchAnswer>>(
      { path: "/events/batch", body: { events: keyed }, rawInBody: { events: [EVENT] } },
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

  async #submit<Body>(request: Omit<ApiRequest, "method">, options?: EventOptions): Promise<Body> {
    const answer = await this.transport.send(
      { ...request, method: "POST", repeatable: true },
      options,
    );
    const repeated = Number(answer.response.headers.get(REPEATED_EVENTS_HEADER));
    if (repeated > 0) options?.onRepeated?.(repeated);
    return answer.json();
  }
}
