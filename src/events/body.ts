import { createdAt } from "../base/ids.js";
import { renderBody } from "../profiles/envelope.js";
import type { Profile } from "../profiles/profile.js";
import type { PayloadRow } from "../store/events.js";

/** A request's body. It depends on nothing that can change, so it is the same on every attempt. */
export function requestBody(profile: Profile, tenantId: string, payload: PayloadRow): Buffer {
  const { id, type, resourceId, data, origin } = payload;
  const builtIn = origin === "reported" || origin === "example";
  return renderBody(profile, {
    id,
    type,
    createdAt: createdAt(id),
    tenantId,
    resourceId,
    data,
    builtIn,
  });
}
