import type { ChoreDefinition } from "../base/chore.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Courier, Parcel } from "../events/courier.js";
import { readNextInLine } from "../store/queue.js";
import type { PullParts } from "./parts.js";

const LOOK_EVERY_MS = 250;

interface Waiting {
  readonly tenantRef: number;
  readonly wakers: Set<() => void>;
}

const isPushed = ({ endpoint }: Parcel): boolean => !endpoint.isPull;

/** The polls that this node holds open. Waking one is only a hint: it then asks the database. */
export class WaitingPolls {
  readonly #byEndpoint = new Map<number, Waiting>();
  isStopping = false;

  constructor(private readonly parts: Pick<PullParts, "database" | "clock">) {}

  /** Resolves once there may be work, or the time is up, or the signal aborts, or the node stops. */
  wait({ row }: Endpoint, waitMs: number, signal: AbortSignal): Promise<void> {
    const waiting = this.#byEndpoint.get(row.ref) ?? {
      tenantRef: row.tenantRef,
      wakers: new Set(),
    };
    this.#byEndpoint.set(row.ref, waiting);
    return new Promise((resolve) => {
      const wake = (): void => {
        timer.cancel();
        signal.removeEventListener("abort", wake);
        waiting.wakers.delete(wake);
        if (waiting.wakers.size === 0) this.#byEndpoint.delete(row.ref);
        resolve();
      };
      const timer = this.parts.clock.after(waitMs, wake);
      signal.addEventListener("abort", wake);
      waiting.wakers.add(wake);
    });
  }

  /** Keeps pull deliveries from the courier that sends, and wakes their polls instead. */
  inFrontOf(courier: Courier): Courier {
    return {
      reserve: (parcels) => courier.reserve(parcels.filter(isPushed)),
      withdraw: (parcels, error) => courier.withdraw(parcels, error),
      dispatch: (parcels) => {
        const pushed = parcels.filter(isPushed);
        courier.dispatch(pushed);
        if (pushed.length === parcels.length) return;
        for (const { endpoint } of parcels) this.#wake(endpoint.row.ref);
      },
    };
  }

  /** One read for all polls finds retries that have come due, and what other nodes have accepted. */
  chore(): ChoreDefinition {
    const { database, clock } = this.parts;
    const run = async (): Promise<void> => {
      if (this.#byEndpoint.size === 0) return;
      const wanted = Array.from(this.#byEndpoint, ([endpointRef, { tenantRef }]) => ({
        tenantRef,
        endpointRef,
        count: 1,
      }));
      for (const { endpointRef, dueAt } of await readNextInLine(database, wanted)) {
        if (dueAt <= clock.now()) this.#wake(endpointRef);
      }
    };
    return { name: "waiting polls", everyMs: LOOK_EVERY_MS, run };
  }

  /** Ends every wait, so that no poll holds up a stop. */
  stop(): void {
    this.isStopping = true;
    for (const endpointRef of this.#byEndpoint.keys()) this.#wake(endpointRef);
  }

  #wake(endpointRef: number): void {
    for (const wake of this.#byEndpoint.get(endpointRef)?.wakers ?? []) wake();
  }
}
