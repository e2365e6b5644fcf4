import { Refusal } from "../base/refusal.js";
import type { OwnTypes } from "../catalogue/own/own-type.js";
import { RESERVED_TYPES } from "../catalogue/reserved.js";
import type { RawJson } from "../json/raw-json.js";
import type { EventDraft } from "./draft.js";

export interface Publication {
  type: string;
  data: RawJson;
  resource_id?: string | null;
}

/** Gives the refusal that the catalogue has for a publication. `index` is its place in a batch. */
function refusalOf(
  { type, data }: Publication,
  ownTypes: OwnTypes,
  index?: number,
): Refusal | undefined {
  const own = ownTypes.get(type);
  if (own) return own.refusalOf(data.bytes, index === undefined ? "data" : `events[${index}].data`);
  const reserved = RESERVED_TYPES.get(type);
  return reserved ? new Refusal(422, "reserved_event_type", reserved) : undefined;
}

export function publishedEvent(
  id: string,
  tenantId: string,
  publication: Publication,
  idempotencyKey: string | null,
  ownTypes: OwnTypes,
  index?: number,
): EventDraft {
  const { type, data, resource_id: resourceId = null } = publication;
  const refusalIfNew = refusalOf(publication, ownTypes, index);
  if (refusalIfNew && idempotencyKey === null) throw refusalIfNew;
  return {
    id,
    tenantId,
    type,
    origin: "published",
    resourceId,
    idempotencyKey,
    data: data.bytes,
    refusalIfNew,
  };
}
