import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/tenants.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type Tenant = Static<typeof schemas.TenantAnswer>;
export type TenantQuery = Static<typeof schemas.TenantQuery>;
export type TenantInput = Static<typeof schemas.TenantInput>;

export class Tenants extends Resource {
  /** Creates or updates it. A member that is left out keeps its value. */
  async put(tenant: string, body: TenantInput = {}, options?: CallOptions): Promise<Tenant> {
    return this.transport.json(
      { method: "PUT", path: path`/tenants/${tenant}`, body, repeatable: true },
      options,
    );
  }

  list(query?: TenantQuery, options?: CallOptions): Listing<Tenant> {
    return this.listing({ path: "/tenants", query }, options);
  }

  async get(tenant: string, options?: CallOptions): Promise<Tenant> {
    return this.transport.json({ method: "GET", path: path`/tenants/${tenant}` }, options);
  }

  /** Erases the tenant and all that it holds. */
  async delete(tenant: string, options?: CallOptions): Promise<void> {
    return this.transport.json({ method: "DELETE", path: path`/tenants/${tenant}` }, options);
  }
}
