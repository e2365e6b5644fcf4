import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/pull.js";
import { SECOND } from "../../base/clock.js";
import { path } from "../address.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { Delivery } from "./deliveries.js";

export type PullInput = Static<typeof schemas.PullInput>;
export type PulledRequest = Static<typeof schemas.PulledRequest>;
export type Acknowledgment = Static<typeof schemas.Acknowledgment>;

const LONGEST_WAIT_SECONDS = 50;

export class Pull extends Resource {
  /** Waits for requests. Each one times out unless it is acknowledged. */
  async fetch(
    tenant: string,
    id: string,
    body: PullInput = {},
    options?: CallOptions,
  ): Promise<PulledRequest[]> {
    const extraMs = (body.wait_seconds ?? LONGEST_WAIT_SECONDS) * SECOND;
    const answer = await this.transport.json<Static<typeof schemas.PullAnswer>>(
      {
        method: "POST",
        path: path`/tenants/${tenant}/endpoints/${id}/pull`,
        body,
        extraMs,
        repeatable: true,
      },
      options,
    );
    return answer.data;
  }

  async acknowledge(
    tenant: string,
    id: string,
    body: Acknowledgment,
    options?: CallOptions,
  ): Promise<Delivery> {
    return this.transport.json(
      {
        method: "POST",
        path: path`/tenants/${tenant}/endpoints/${id}/acknowledge`,
        body,
        repeatable: true,
      },
      options,
    );
  }
}
