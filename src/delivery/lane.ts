import type { Timer } from "../base/clock.js";
import type { PendingDelivery } from "../store/queue.js";
import type { Gate } from "./gates/gate.js";

export const NEVER = Number.POSITIVE_INFINITY;

const FEWEST_SLOTS = 16;
const MOST_SLOTS = 128;
const MOST_READY = 1024;

/** A delivery that this node has claimed. */
export interface Job {
  readonly delivery: PendingDelivery;
  /** The claim vouches for the delivery only while the tenant is at this version. */
  readonly tenantVersion: number;
  readonly body: Buffer;
}

/** What a tenant's lanes hold between them. */
export interface Share {
  units: number;
  lanes: number;
}

/**
 * One endpoint's work on this node. An endpoint earns slots, and the right to have deliveries ready
 * in memory, by answering. One that hangs holds only its first few slots.
 */
export class Lane {
  /** Claimed, and waiting for a slot. */
  readonly ready: Job[] = [];
  /** Deliveries that are reserved, ready or in flight, and the units of capacity that they take. */
  held = 0;
  units = 0;
  inFlight = 0;
  /** When the first unclaimed delivery is due, as far as this node knows. */
  dueAt = NEVER;
  timer: Timer | undefined;
  /** What `dueAt` was when the read of its backlog that is under way began. */
  readingFrom = NEVER;
  /** Present while its endpoint has a limit, an order or a circuit that is not closed. */
  gate: Gate | undefined;
  /** Whether it waits for the tenant's current version. */
  isLoading = false;
  /** Whether its last attempt ran out of time. */
  isStalled = false;
  #slots = FEWEST_SLOTS;
  /** Attempts that have ended lately. */
  #pace = 0;

  constructor(
    readonly tenantId: string,
    readonly tenantRef: number,
    readonly endpointRef: number,
    readonly share: Share,
  ) {}

  get hasFreeSlot(): boolean {
    return this.inFlight < this.#slots;
  }

  /** How many more deliveries it may hold. Below zero, it holds more than it will soon send. */
  get room(): number {
    return this.#slots + Math.min(this.#pace, MOST_READY) - this.held;
  }

  get isIdle(): boolean {
    if (this.gate && !this.gate.isIdle) return false;
    return this.held === 0 && this.#pace === 0 && this.waitingSince === NEVER;
  }

  get waitingSince(): number {
    return Math.min(this.dueAt, this.readingFrom);
  }

  /** It has an unclaimed delivery that is due at this time. */
  expect(dueAt: number): void {
    if (dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    this.timer?.cancel();
    this.timer = undefined;
  }

  /** Call while the attempt still counts as in flight. */
  learn(outcome: string): void {
    this.gate?.learn(outcome);
    this.isStalled = outcome === "timeout";
    this.#pace = this.isStalled ? 0 : this.#pace + 1;
    if (outcome !== "succeeded") this.#slots = Math.max(this.#slots - 1, FEWEST_SLOTS);
    else if (!this.hasFreeSlot) this.#slots = Math.min(this.#slots + 1, MOST_SLOTS);
  }

  /** Call once a second. */
  age(): void {
    this.#pace >>= 1;
  }
}
