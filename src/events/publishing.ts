import { Refusal } from "../base/refusal.js";
import { RESERVED_TYPES } from "../catalogue/reserved.js";
import type { RawJson } from "../json/raw-json.js";
import type { EventDraft } from "./draft.js";

export interface Publication {
  type: string;
  data: RawJson;
  resource_id?: string | null;
}

export function publishedEvent(
  id: string,
  tenantId: string,
  { type, data, resource_id: resourceId = null }: Publication,
  idempotencyKey: string | null,
): EventDraft {
  const reserved = RESERVED_TYPES.get(type);
  if (reserved) throw new Refusal(422, "reserved_event_type", reserved);
  return { id, tenantId, type, origin: "published", resourceId, idempotencyKey, data: data.bytes };
}
