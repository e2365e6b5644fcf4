import type { AuditEntry } from "waybill/client";
import { capitalised } from "../text/format.js";

export const ACTION_TITLES: Record<AuditEntry["action"], string> = {
  "endpoint.created": "Endpoint added",
  "endpoint.updated": "Endpoint changed",
  "endpoint.deleted": "Endpoint deleted",
  "secret.rotated": "Secret rotated",
  "secret.cleared": "Secret cleared",
  "key.created": "Key created",
  "key.revoked": "Key revoked",
  "credit_settings.updated": "Credit warnings changed",
  "tenant.created": "Account created",
  "tenant.updated": "Account changed",
  "tenant.erased": "Account erased",
  "event_type.stored": "Event type saved",
  "event_type.deleted": "Event type deleted",
  "profile.stored": "Profile saved",
  "profile.deleted": "Profile deleted",
  "master_key.rotated": "Master key rotated",
  "master_key.retired": "Master key retired",
};

/** No tenant's log holds these. */
export const PLATFORM_ACTION = /^(event_type|profile|master_key)\.|^tenant\.erased$/;

const MEANS: Record<AuditEntry["actor"]["type"], string> = {
  key: "with an API key",
  session: "in the console",
  command: "on the command line",
  system: "automatically",
};

export function actorTitle({ type, role, name }: AuditEntry["actor"]): string {
  const who = name?.trim() || (role && capitalised(role));
  return who ? `${who}, ${MEANS[type]}` : capitalised(MEANS[type]);
}
