import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/keys.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { PageQuery } from "../types.js";
import type { Key, NewKey } from "./keys.js";

export type PlatformKeyInput = Static<typeof schemas.PlatformKeyInput>;

export class PlatformKeys extends Resource {
  async create(body: PlatformKeyInput, options?: CallOptions): Promise<NewKey> {
    return this.transport.json({ method: "POST", path: "/keys", body }, options);
  }

  list(query?: PageQuery, options?: CallOptions): Listing<Key> {
    return this.listing({ path: "/keys", query }, options);
  }

  async delete(id: string, options?: CallOptions): Promise<void> {
    return this.transport.json({ method: "DELETE", path: path`/keys/${id}` }, options);
  }
}
