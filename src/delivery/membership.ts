import type { Database } from "../store/database.js";
import { freeAllClaims } from "../store/queue.js";

/** This node's standing among those that share its database. */
export interface Membership {
  /** Marks the deliveries that this node holds. A node that loses its lease gets another. */
  readonly claim: number;
  /** While this is false, others may be taking over, so no attempt may start. */
  holdsLease(): boolean;
  /** Counts the deliveries that are in memory under a claim: from before its commit to its end. */
  count(claim: number, change: number): void;
  /** A commit that made such claims has failed, yet may have been applied. */
  doubt(claim: number): void;
}

/** For a node that has the database to itself: whatever is claimed, its last run was cut off with. */
export async function soleMembership(database: Database): Promise<Membership> {
  await database.commit([freeAllClaims()]);
  return { claim: 1, holdsLease: () => true, count() {}, doubt() {} };
}
