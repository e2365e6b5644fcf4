import type { Clock } from "../../base/clock.js";
import type { Endpoint } from "../../directory/endpoint.js";
import type { Membership } from "../membership.js";

/** A node's sole right to send to an endpoint. */
export interface Tenure {
  /** It lasts only while the node makes its claims under this number. */
  readonly claim: number;
  /** Until when an earlier owner may have been sending at the full rate, if one may have. */
  readonly busyUntil: number | null;
  /** Whether that owner went silent, so that requests of its own may still be open. */
  readonly followsSilence: boolean;
  /** Call only once the endpoint has nothing in flight, and has rested. */
  release(): void;
}

export interface Owners {
  /** Gives nothing if another node owns the endpoint, or the database is away. */
  acquire(endpoint: Endpoint): Promise<Tenure | undefined>;
  /** Tells the other nodes that deliveries wait. */
  hint(): void;
}

/** For a node that has the database to itself. The only earlier owner is its own last run. */
export function soleOwner({ claim }: Membership, clock: Clock): Owners {
  const startedAt = clock.now();
  return {
    async acquire({ row }) {
      const busyUntil = row.createdAt < startedAt ? startedAt : null;
      return { claim, busyUntil, followsSilence: false, release() {} };
    },
    hint() {},
  };
}
