import { hash } from "node:crypto";
import { notFound } from "../base/refusal.js";
import { profileNamed, profileNameIn } from "../directory/endpoint.js";
import type { Profiles } from "../directory/profiles.js";
import type { Tenant } from "../directory/tenant.js";
import { requestBody } from "../events/body.js";
import type { Database } from "../store/database.js";
import {
  type AttemptRow,
  type DeliveryRow,
  readAttempts,
  readDelivery,
  readEndpointSettings,
} from "../store/deliveries.js";
import { readPayloads } from "../store/events.js";

export interface DeliveryDetail {
  delivery: DeliveryRow;
  body: Buffer;
  attempts: AttemptRow[];
}

/** A UUID that follows from the delivery and the attempt's number, and so needs no storing. */
export function attemptId({ deliveryId, number }: AttemptRow): string {
  return deliveryId.slice(0, 24) + hash("sha256", `${deliveryId} ${number}`).slice(0, 12);
}

export async function readDeliveryDetail(
  database: Database,
  profiles: Profiles,
  tenant: Tenant,
  id: string,
): Promise<DeliveryDetail> {
  const delivery = await readDelivery(database, tenant.ref, { id });
  if (!delivery) throw notFound("delivery", id);
  const [payloadOf, settings, attempts] = await Promise.all([
    readPayloads(database, [delivery]),
    readEndpointSettings(database, delivery),
    readAttempts(database, [delivery]),
  ]);
  const payload = payloadOf(delivery);
  if (!payload || !settings) throw notFound("delivery", id);
  const name = profileNameIn(settings);
  const profile = profileNamed(await profiles.covering([name]), name);
  return {
    delivery,
    body: requestBody(profile, tenant.id, payload),
    // One that was recorded between the reads would contradict the delivery's own count.
    attempts: attempts.filter(({ number }) => number <= delivery.attemptCount),
  };
}
