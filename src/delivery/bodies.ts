import { requestBody } from "../events/body.js";
import type { Profile } from "../profiles/profile.js";
import type { PayloadRow } from "../store/events.js";

/**
 * Renders bodies for one round of claims, so that endpoints of one profile share an event's body.
 * A body is a copy: a slow delivery never keeps the whole request that it came in alive.
 */
export class Bodies {
  readonly #rendered = new Map<PayloadRow, { profile: Profile; body: Buffer }>();

  of(payload: PayloadRow, profile: Profile, tenantId: string): Buffer {
    const last = this.#rendered.get(payload);
    if (last?.profile === profile) return last.body;
    const body = requestBody(profile, tenantId, payload);
    this.#rendered.set(payload, { profile, body });
    return body;
  }
}
