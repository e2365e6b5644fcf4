import { firstIdAt } from "../base/ids.js";
import type { Bulk, Database, Lookup, Step } from "./database.js";
import type { EventRow } from "./events.js";
import { sql } from "./sql.js";

/** What an event's deliveries to one endpoint have come to. */
export interface RedeliveryStanding {
  eventId: string;
  /** The bytes of the data that the endpoint gets. */
  size: number;
  redeliveries: number;
  /** 1 if a delivery has succeeded, is pending, or is newer than the id that was given. */
  covered: number;
}

interface StandingKey {
  tenantRef: number;
  eventId: string;
  endpointRef: number;
  variant: number;
}

const STANDING: Lookup<keyof StandingKey | "newerThan"> = {
  arguments: {
    tenantRef: "integer",
    eventId: "uuid",
    endpointRef: "integer",
    variant: "integer",
    newerThan: "uuid",
  },
  text: `
    SELECT e.id AS "eventId",
      coalesce(
        (SELECT length(data) FROM waybill.event_variants WHERE event_id = e.id AND variant = @variant),
        length(e.data)
      ) AS size,
      (SELECT count(*) FROM waybill.redeliveries WHERE event_id = e.id AND endpoint_ref = @endpointRef)
        AS redeliveries,
      CASE WHEN EXISTS (
        SELECT 1 FROM waybill.finished
        WHERE event_id = e.id AND endpoint_ref = @endpointRef
          AND (status = 'succeeded' OR id > @newerThan)
      ) OR EXISTS (
        SELECT 1 FROM waybill.pending
        WHERE event_id = e.id AND endpoint_ref = @endpointRef
          AND epoch = (SELECT epoch FROM waybill.endpoints WHERE ref = @endpointRef)
      ) THEN 1 ELSE 0 END AS covered
    FROM waybill.events e WHERE e.id = @eventId AND e.tenant_ref = @tenantRef`,
};

const INSERT: Bulk = {
  action: "insert",
  table: "waybill.redeliveries",
  set: { event_id: "uuid", endpoint_ref: "integer", number: "integer" },
  onMiss: "conflict",
};

/** By event id. An event that has been erased has no standing. */
export async function readStandings(
  database: Database,
  deliveries: readonly StandingKey[],
  newerThan: string = firstIdAt(Number.POSITIVE_INFINITY),
): Promise<Map<string, RedeliveryStanding>> {
  const keys = deliveries.map((delivery) => ({ ...delivery, newerThan }));
  const rows: RedeliveryStanding[] = await database.readEach(STANDING, keys);
  return new Map(rows.map((row) => [row.eventId, row]));
}

/** Takes each event's next redelivery number, and conflicts if another call took it first. */
export function spendRedeliveries(
  endpointRef: number,
  standings: readonly RedeliveryStanding[],
): Step {
  const rows = standings.map(({ eventId, redeliveries }) => [
    eventId,
    endpointRef,
    redeliveries + 1,
  ]);
  return { bulk: INSERT, rows };
}

export interface PastEvent extends Pick<EventRow, "id" | "type" | "origin" | "resourceId"> {
  /** Of the endpoint's deliveries of it, or null if it has had none. */
  sentVariant: number | null;
  lastVariant: number;
}

/** The tenant's next events between two ids, other than tests. */
export function readPastEvents(
  database: Database,
  { tenantRef, endpointRef }: Pick<StandingKey, "tenantRef" | "endpointRef">,
  { afterId, beforeId }: { afterId: string; beforeId: string },
  limit: number,
): Promise<PastEvent[]> {
  const ofEndpoint = sql`WHERE event_id = e.id AND endpoint_ref = ${endpointRef} LIMIT 1`;
  return database.scan(sql`
    SELECT id, type, origin, resource_id AS "resourceId",
      coalesce(
        (SELECT variant FROM waybill.finished ${ofEndpoint}),
        (SELECT variant FROM waybill.pending ${ofEndpoint})
      ) AS "sentVariant",
      (SELECT coalesce(max(variant), 0) FROM waybill.event_variants WHERE event_id = e.id)
        AS "lastVariant"
    FROM waybill.events e
    WHERE tenant_ref = ${tenantRef} AND id > ${afterId} AND id < ${beforeId}
      AND origin IN ('published', 'reported')
    ORDER BY id LIMIT ${limit}`);
}
