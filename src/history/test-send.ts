import type { Ids } from "../base/ids.js";
import { Refusal } from "../base/refusal.js";
import { BUILT_IN_EVENT_TYPES } from "../catalogue/built-in.js";
import type { Catalogue } from "../catalogue/own/catalogue.js";
import type { OwnTypes } from "../catalogue/own/own-type.js";
import type { Directory } from "../directory/directory.js";
import { requireEnabled, requireEndpoint } from "../directory/tenant.js";
import type { EventDraft } from "../events/draft.js";
import type { Intake } from "../events/intake.js";
import type { Profile } from "../profiles/profile.js";
import type { Database } from "../store/database.js";
import { readDelivery } from "../store/deliveries.js";

export interface TestSendParts {
  database: Database;
  directory: Directory;
  catalogue: Catalogue;
  intake: Intake;
  ids: Ids;
}

type Content = Pick<EventDraft, "type" | "origin" | "data">;

/** Puts `"test": true` first, and leaves the rest as it was written. */
function markedAsTest(example: Buffer): Buffer {
  const names = Object.keys(JSON.parse(example.toString()));
  if (names.includes("test")) return example;
  return Buffer.concat([
    Buffer.from(`{"test":true${names.length > 0 ? "," : ""}`),
    example.subarray(1),
  ]);
}

function contentOf(
  { testEvent }: Profile,
  ownTypes: OwnTypes,
  type: string = testEvent.type,
): Content {
  const own = ownTypes.get(type);
  if (own) return { type, origin: "test", data: markedAsTest(own.row.example) };
  if (type === testEvent.type) {
    return { type, origin: "test", data: Buffer.from(JSON.stringify(testEvent.data)) };
  }
  const known = BUILT_IN_EVENT_TYPES.get(type);
  if (!known) {
    const names = [...new Set([...BUILT_IN_EVENT_TYPES.keys(), ...ownTypes.keys()])]
      .sort()
      .join(", ");
    const message = `The catalogue has no example of that event_type. It has: ${names}.`;
    throw new Refusal(422, "unknown_event_type", message).about("event_type");
  }
  const data = Buffer.from(JSON.stringify({ test: true, ...(known.example as object) }));
  return { type, origin: "example", data };
}

/** Sends the profile's test event, or a type's example, to one endpoint. Gives the delivery's id. */
export async function sendTest(
  { database, directory, catalogue, intake, ids }: TestSendParts,
  tenantId: string,
  endpointId: string,
  type?: string,
): Promise<string> {
  // The event gets no delivery if the endpoint is disabled meanwhile; the next pass says so.
  for (;;) {
    const tenant = await directory.require(tenantId);
    const { profile, row } = requireEnabled(requireEndpoint(tenant, endpointId));
    const content = contentOf(profile, await catalogue.current(), type);
    const event = {
      id: ids.next(),
      tenantId,
      ...content,
      resourceId: null,
      idempotencyKey: null,
      onlyEndpointRef: row.ref,
    };
    await intake.submit({ events: [event] });
    const delivery = await readDelivery(database, tenant.ref, { eventId: event.id });
    if (delivery) return delivery.id;
  }
}
