import type { Socket } from "node:net";
import { type Clock, SECOND, type Timer } from "../base/clock.js";
import type { Failure } from "./failure.js";

const MIN_AT_ONCE = 8;
const MAX_AT_ONCE = 128;
/** A dial this old is waiting on the network, not using the CPU, so it stops holding others back. */
const SLOW_DIAL_MS = SECOND / 2;

export interface DialEvents {
  open(signal: AbortSignal): Promise<Socket>;
  opened(socket: Socket): void;
  failed(failure: Failure): void;
  /** A dial has become slow or been abandoned, so there may be room or need for another. */
  stalled(): void;
}

/**
 * The connections that one pool is opening, and the pace at which it may open more. The pace
 * doubles with each round of dials while no connection comes free, and falls back when they do:
 * a handshake costs as much CPU as a hundred requests, so waiting is then the quicker way.
 */
export class Dials {
  readonly #all = new Map<AbortController, Timer[]>();
  readonly #recent = new Set<AbortController>();
  #pace = MIN_AT_ONCE;

  constructor(
    private readonly clock: Clock,
    private readonly events: DialEvents,
  ) {}

  get size(): number {
    return this.#all.size;
  }

  hasRoom(openConnections: number): boolean {
    return this.#recent.size < Math.min(Math.max(this.#pace, openConnections / 8), MAX_AT_ONCE);
  }

  speedUp(): void {
    if (this.#pace < MAX_AT_ONCE) this.#pace++;
  }

  slowDown(): void {
    if (this.#pace > MIN_AT_ONCE) this.#pace--;
  }

  start(timeoutMs: number): void {
    const dial = new AbortController();
    this.#recent.add(dial);
    this.#all.set(dial, [
      this.clock.after(SLOW_DIAL_MS, () => {
        this.#recent.delete(dial);
        this.events.stalled();
      }),
      this.clock.after(timeoutMs, () => {
        this.#abandon(dial);
        this.events.stalled();
      }),
    ]);
    this.events.open(dial.signal).then(
      (socket) => (this.#remove(dial) ? this.events.opened(socket) : socket.destroy()),
      (failure: Failure) => this.#remove(dial) && this.events.failed(failure),
    );
  }

  abandonAll(): void {
    for (const dial of this.#all.keys()) this.#abandon(dial);
  }

  #abandon(dial: AbortController): void {
    this.#remove(dial);
    dial.abort();
  }

  #remove(dial: AbortController): boolean {
    for (const timer of this.#all.get(dial) ?? []) timer.cancel();
    this.#recent.delete(dial);
    return this.#all.delete(dial);
  }
}
