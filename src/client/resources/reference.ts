import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { JsonObject } from "../types.js";

export class Reference extends Resource {
  /** The OpenAPI document of this server's routes. It needs no key. */
  async openApi(options?: CallOptions): Promise<JsonObject> {
    return this.transport.json({ method: "GET", path: "/openapi.json" }, options);
  }
}
