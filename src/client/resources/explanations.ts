import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/explanations.js";
import { path } from "../address.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type ExplanationQuery = Static<typeof schemas.ExplanationQuery>;
export type Explanation = Static<typeof schemas.ExplanationAnswer>;

export class Explanations extends Resource {
  /** What was sent for a task, document or event, and why an endpoint got nothing. */
  async get(
    tenant: string,
    id: string,
    query?: ExplanationQuery,
    options?: CallOptions,
  ): Promise<Explanation> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/explanations/${id}`, query },
      options,
    );
  }
}
