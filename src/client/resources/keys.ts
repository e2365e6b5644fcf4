import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/keys.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { PageQuery } from "../types.js";

export type Key = Static<typeof schemas.KeyAnswer>;
export type NewKey = Static<typeof schemas.NewKeyAnswer>;
export type TenantKeyInput = Static<typeof schemas.TenantKeyInput>;

export class Keys extends Resource {
  async create(tenant: string, body: TenantKeyInput, options?: CallOptions): Promise<NewKey> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/keys`, body },
      options,
    );
  }

  list(tenant: string, query?: PageQuery, options?: CallOptions): Listing<Key> {
    return this.listing({ path: path`/tenants/${tenant}/keys`, query }, options);
  }

  async delete(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.transport.json(
      { method: "DELETE", path: path`/tenants/${tenant}/keys/${id}` },
      options,
    );
  }
}
