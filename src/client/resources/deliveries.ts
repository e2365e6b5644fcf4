import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/deliveries.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { WithDates } from "../types.js";

export type Delivery = Static<typeof schemas.DeliveryAnswer>;
export type DeliveryDetail = Static<typeof schemas.DeliveryDetail>;
export type DeliveryPage = Static<typeof schemas.DeliveryPage>;
export type Attempt = Static<typeof schemas.AttemptAnswer>;
export type DeliveryQuery = WithDates<Static<typeof schemas.DeliveryQuery>>;

export class Deliveries extends Resource {
  list(
    tenant: string,
    query?: DeliveryQuery,
    options?: CallOptions,
  ): Listing<Delivery, DeliveryPage> {
    return this.listing({ path: path`/tenants/${tenant}/deliveries`, query }, options);
  }

  async get(tenant: string, id: string, options?: CallOptions): Promise<DeliveryDetail> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/deliveries/${id}` },
      options,
    );
  }

  async redeliver(tenant: string, id: string, options?: CallOptions): Promise<Delivery> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/deliveries/${id}/redeliver` },
      options,
    );
  }
}
