import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { OperationalEvent, OperationalEvents } from "../events/operational.js";
import type { Tallies } from "../stats/tallies.js";
import type { Step } from "../store/database.js";
import { type PendingDelivery, passClaims, UNCLAIMED } from "../store/queue.js";
import { recordResults } from "../store/results.js";
import type { Ending } from "./attempt.js";

export interface Attempted {
  readonly tenantId: string;
  readonly endpoint: Endpoint;
  readonly ending: Ending;
}

/** A change to an endpoint, and what is said about it. It conflicts if it has been made already. */
export interface EndpointChange {
  readonly steps: readonly Step[];
  readonly events: readonly OperationalEvent[];
}

/** Whoever draws conclusions about endpoints from their attempts. */
export interface Watcher {
  /** Disables an endpoint that has answered 410, unless it has been changed since. */
  retire(attempted: Attempted): Promise<EndpointChange | undefined>;
  /** The attempts are stored, and counted. */
  note(attempts: readonly Attempted[]): void;
}

export interface ResultsParts {
  directory: Directory;
  operationalEvents: OperationalEvents;
  tallies: Tallies;
  watcher: Watcher;
}

function failureOf({ tenantId, endpoint, ending }: Attempted): OperationalEvent {
  const { delivery, attempt } = ending;
  const data = {
    endpoint_id: endpoint.row.id,
    delivery_id: delivery.id,
    failed_event_id: delivery.eventId,
    failed_event_type: delivery.eventType,
    attempt_count: delivery.attemptCount + 1,
    outcome: attempt.outcome,
    status_code: attempt.statusCode,
  };
  return { type: "waybill.delivery.failed", tenantId, data };
}

/** Stores attempts, whether sent or fetched, with all that follows from them. */
export class Results {
  constructor(private readonly parts: ResultsParts) {}

  /** Also hands the untried back. Conflicts if a delivery, or an endpoint to disable, has changed. */
  async commit(attempts: readonly Attempted[], untried: PendingDelivery[] = []): Promise<void> {
    const { directory, operationalEvents, tallies, watcher } = this.parts;
    const endings = attempts.map(({ ending }) => ending);
    const failed = attempts.filter(({ ending }) => ending.status === "failed");
    const gone = new Map(
      failed.filter((it) => it.ending.disablesEndpoint).map((it) => [it.endpoint.row.ref, it]),
    );
    const steps: Step[] = [];
    const events = failed.filter(({ ending }) => ending.delivery.kind !== "test").map(failureOf);
    try {
      for (const attempted of gone.values()) {
        const change = await watcher.retire(attempted);
        steps.push(...(change?.steps ?? []));
        events.push(...(change?.events ?? []));
      }
      steps.push(...recordResults(endings), passClaims(untried, UNCLAIMED));
      await operationalEvents.commit(steps, events);
    } finally {
      for (const { tenantId } of gone.values()) directory.forget(tenantId);
    }
    tallies.add(endings);
    watcher.note(attempts);
  }
}
