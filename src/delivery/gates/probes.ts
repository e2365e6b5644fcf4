import { SECOND } from "../../base/clock.js";
import type { PendingDelivery } from "../../store/queue.js";

const SHORTEST_PAUSE_MS = 5 * SECOND;
const LONGEST_PAUSE_MS = 45 * SECOND;
/** How many deliveries a probe is chosen from. */
export const PROBE_CHOICE = 32;

/** When an open circuit is probed, and with what. */
export class Probes {
  /** Whether the last look found no delivery to probe with. */
  foundNothing = false;
  #nextAt: number;
  #count = 0;
  /** The latest is last. */
  #recentIds: string[] = [];

  constructor(private readonly openedAt: number) {
    this.#nextAt = openedAt + SHORTEST_PAUSE_MS;
  }

  /** Probes take turns at the backlog's two ends, so a long run of rejected events hides nothing. */
  get wantsNewest(): boolean {
    return this.#count % 2 === 1;
  }

  isDue(now: number): boolean {
    return now >= this.#nextAt;
  }

  /** The first that has not been tried lately, or else the one that was tried longest ago. */
  choose<Delivery extends PendingDelivery>(deliveries: readonly Delivery[]): Delivery | undefined {
    const recency = ({ id }: Delivery): number => this.#recentIds.lastIndexOf(id);
    return deliveries.toSorted((a, b) => recency(a) - recency(b))[0];
  }

  start({ id }: PendingDelivery, now: number): void {
    const pause = Math.min(Math.max(now - this.openedAt, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    this.#nextAt = now + pause;
    this.#count++;
    this.#recentIds = [...this.#recentIds.slice(-PROBE_CHOICE), id];
  }
}
