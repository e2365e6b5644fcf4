import type { Refusal } from "../base/refusal.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Step } from "../store/database.js";
import type { Subject } from "../store/documents/subjects.js";
import type { EventOrigin } from "../store/events.js";

/** An event that is yet to be stored. */
export interface EventDraft {
  readonly id: string;
  readonly tenantId: string;
  readonly type: string;
  readonly origin: EventOrigin;
  readonly resourceId: string | null;
  readonly idempotencyKey: string | null;
  readonly data: Buffer;
  /** The tasks and documents that it can be found by, and is erased with. */
  readonly subjects?: readonly Subject[];
  /** Whether it says the same as the event that holds its idempotency key. By default, by bytes. */
  readonly repeats?: (firstData: Buffer) => boolean;
  /** The catalogue's objection. It spares a repeat of an event that an earlier catalogue let in. */
  readonly refusalIfNew?: Refusal | undefined;
  /** Sends it to this endpoint alone, whatever that subscribes to. */
  readonly onlyEndpointRef?: number;
  /**
   * The data that a subscribed endpoint gets, or nothing if it gets no delivery. Each distinct
   * Buffer is stored once. It may throw a Refusal, and may be called again after a conflict.
   */
  readonly dataFor?: (endpoint: Endpoint) => Buffer | undefined;
}

/** Commits whole or not at all. */
export interface Submission {
  readonly events: readonly EventDraft[];
  /** The state change that causes the events. If a step conflicts, the submitter gets the Conflict. */
  readonly steps?: readonly Step[];
}

export interface Accepted {
  /** For a repeated idempotency key, the first event's. */
  id: string;
  deliveries: number;
}
