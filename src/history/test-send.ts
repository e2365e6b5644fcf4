import type { Ids } from "../base/ids.js";
import type { Directory } from "../directory/directory.js";
import { requireEndpoint } from "../directory/tenant.js";
import type { Intake } from "../events/intake.js";
import type { Database } from "../store/database.js";
import { readDelivery } from "../store/deliveries.js";
import { requireEnabled } from "./redelivery.js";

export interface TestSendParts {
  database: Database;
  directory: Directory;
  intake: Intake;
  ids: Ids;
}

/** Sends the profile's test event to one endpoint, and gives the delivery's id. */
export async function sendTest(
  { database, directory, intake, ids }: TestSendParts,
  tenantId: string,
  endpointId: string,
): Promise<string> {
  // The event gets no delivery if the endpoint is disabled meanwhile; the next pass says so.
  for (;;) {
    const tenant = await directory.require(tenantId);
    const { profile, row } = requireEnabled(requireEndpoint(tenant, endpointId));
    const event = {
      id: ids.next(),
      tenantId,
      type: profile.testEvent.type,
      origin: "test",
      resourceId: null,
      idempotencyKey: null,
      data: Buffer.from(JSON.stringify(profile.testEvent.data)),
      onlyEndpointRef: row.ref,
    } as const;
    await intake.submit({ events: [event] });
    const delivery = await readDelivery(database, tenant.ref, { eventId: event.id });
    if (delivery) return delivery.id;
  }
}
