import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import type { PayloadRow } from "../store/events.js";
import type { PendingDelivery } from "../store/queue.js";

/** A delivery on its way into the database, with all that sending it takes. */
export interface Parcel {
  readonly tenant: Tenant;
  readonly endpoint: Endpoint;
  readonly delivery: PendingDelivery;
  /** Absent where the data has not been read. Such a parcel is never reserved. */
  readonly payload?: PayloadRow;
}

/**
 * Whoever sends deliveries on this node. One that it has room for is stored already claimed, and
 * goes out straight after its commit. Any other waits in the database.
 */
export interface Courier {
  /** Before the commit: sets the claim of each delivery that there is room for. */
  reserve(parcels: readonly Parcel[]): void;
  /** The commit failed. */
  withdraw(parcels: readonly Parcel[], error: unknown): void;
  /** The commit is flushed. */
  dispatch(parcels: readonly Parcel[]): void;
}
