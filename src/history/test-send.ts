import type { Ids } from "../base/ids.js";
import { Refusal } from "../base/refusal.js";
import { BUILT_IN_EVENT_TYPES } from "../catalogue/built-in.js";
import type { Directory } from "../directory/directory.js";
import { requireEndpoint } from "../directory/tenant.js";
import type { EventDraft } from "../events/draft.js";
import type { Intake } from "../events/intake.js";
import type { Profile } from "../profiles/profile.js";
import type { Database } from "../store/database.js";
import { readDelivery } from "../store/deliveries.js";
import { requireEnabled } from "./redelivery.js";

export interface TestSendParts {
  database: Database;
  directory: Directory;
  intake: Intake;
  ids: Ids;
}

type Content = Pick<EventDraft, "type" | "origin" | "data">;

function contentOf({ testEvent }: Profile, type: string = testEvent.type): Content {
  if (type === testEvent.type) {
    return { type, origin: "test", data: Buffer.from(JSON.stringify(testEvent.data)) };
  }
  const known = BUILT_IN_EVENT_TYPES.get(type);
  if (!known) {
    const names = [...BUILT_IN_EVENT_TYPES.keys()].sort().join(", ");
    const message = `The catalogue has no example of that event_type. It has: ${names}.`;
    throw new Refusal(422, "unknown_event_type", message).about("event_type");
  }
  const data = Buffer.from(JSON.stringify({ test: true, ...(known.example as object) }));
  return { type, origin: "example", data };
}

/** Sends the profile's test event, or a type's example, to one endpoint. Gives the delivery's id. */
export async function sendTest(
  { database, directory, intake, ids }: TestSendParts,
  tenantId: string,
  endpointId: string,
  type?: string,
): Promise<string> {
  // The event gets no delivery if the endpoint is disabled meanwhile; the next pass says so.
  for (;;) {
    const tenant = await directory.require(tenantId);
    const { profile, row } = requireEnabled(requireEndpoint(tenant, endpointId));
    const event = {
      id: ids.next(),
      tenantId,
      ...contentOf(profile, type),
      resourceId: null,
      idempotencyKey: null,
      onlyEndpointRef: row.ref,
    };
    await intake.submit({ events: [event] });
    const delivery = await readDelivery(database, tenant.ref, { eventId: event.id });
    if (delivery) return delivery.id;
  }
}
