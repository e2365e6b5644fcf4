import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/master-key.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type MasterKeyStatus = Static<typeof schemas.MasterKeyAnswer>;
export type MasterKeyRotationInput = Static<typeof schemas.MasterKeyRotationInput>;

export class MasterKey extends Resource {
  async get(options?: CallOptions): Promise<MasterKeyStatus> {
    return this.transport.json({ method: "GET", path: "/master-key" }, options);
  }

  /** The old key is needed until `get` gives a null `retiring_fingerprint`. */
  async rotate(body: MasterKeyRotationInput = {}, options?: CallOptions): Promise<MasterKeyStatus> {
    return this.transport.json({ method: "POST", path: "/master-key/rotate", body }, options);
  }
}
