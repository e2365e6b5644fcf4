import type { Ids } from "../base/ids.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Tenant } from "../directory/tenant.js";
import type { SubjectRow } from "../store/documents/subjects.js";
import { type EventRow, isTest, type PayloadRow, type VariantRow } from "../store/events.js";
import {
  AT_ONCE,
  type DeliveryKind,
  isRequested,
  type PendingDelivery,
  UNCLAIMED,
} from "../store/queue.js";
import type { Parcel } from "./courier.js";
import type { EventDraft } from "./draft.js";

/** The rows that one event adds. */
export interface FannedOut {
  readonly event: EventRow;
  readonly variants: VariantRow[];
  readonly subjects: readonly SubjectRow[];
  readonly parcels: Parcel[];
}

const NO_SUBJECTS: readonly SubjectRow[] = [];

export function newDelivery(
  ids: Ids,
  { row, settings }: Endpoint,
  event: { id: string; type: string; variant: number; resourceId?: string | null },
  size: number,
  kind: DeliveryKind,
): PendingDelivery {
  const id = ids.next();
  return {
    tenantRef: row.tenantRef,
    id,
    eventId: event.id,
    eventType: event.type,
    endpointRef: row.ref,
    kind,
    variant: event.variant,
    epoch: row.epoch,
    size,
    claim: UNCLAIMED,
    dueAt: isRequested(kind) ? AT_ONCE : ids.lastReading,
    attemptCount: 0,
    line: settings.ordered && !isRequested(kind) ? event.resourceId : null,
  };
}

function isAddressed(draft: EventDraft, endpoint: Endpoint): boolean {
  if (draft.onlyEndpointRef === undefined) return endpoint.subscribesTo(draft.type);
  return draft.onlyEndpointRef === endpoint.row.ref;
}

/** Matches an event with the tenant's endpoints. */
export function fanOut(draft: EventDraft, tenant: Tenant, ids: Ids): FannedOut {
  const { id, type, origin, resourceId, idempotencyKey } = draft;
  const kind = isTest(origin) ? "test" : "first";
  const payloads: PayloadRow[] = [{ id, type, origin, resourceId, data: draft.data, variant: 0 }];
  const variants: VariantRow[] = [];
  const parcels: Parcel[] = [];

  for (const endpoint of tenant.endpoints) {
    if (!endpoint.enabled || !isAddressed(draft, endpoint)) continue;
    const data = draft.dataFor ? draft.dataFor(endpoint) : draft.data;
    if (!data) continue;
    let payload = payloads.find((known) => known.data === data);
    if (!payload) {
      payload = { id, type, origin, resourceId, data, variant: payloads.length };
      payloads.push(payload);
      variants.push({ eventId: id, variant: payload.variant, data });
    }
    const delivery = newDelivery(ids, endpoint, payload, data.length, kind);
    parcels.push({ tenant, endpoint, delivery, payload });
  }

  const event: EventRow = {
    id,
    tenantRef: tenant.ref,
    tenantVersion: tenant.version,
    type,
    origin,
    resourceId,
    idempotencyKey,
    deliveryCount: parcels.length,
    data: draft.data,
  };
  const subjects = draft.subjects?.map((it) => ({
    eventId: id,
    kind: it.kind,
    id: it.id,
    facet: it.facet,
    tenantRef: tenant.ref,
  }));
  return { event, variants, subjects: subjects ?? NO_SUBJECTS, parcels };
}
