import { type EventLoopUtilization, performance } from "node:perf_hooks";

/** A pool this small may always grow. */
const FREE_GROWTH = 64;
const WINDOW_MS = 20;
/** At this many requests in a window, a wait for a connection is short. */
const BRISK = 64;
/** One slow window may only mean that the loop was busy with other work. */
const WINDOWS_HELD = 3;
const BUSY_LOOP = 0.75;

/**
 * Stops a pool from growing while its requests wait only for this process's own CPU: handshakes
 * would then slow everything down. It lets go when connections stop coming free, or when requests
 * wait while the event loop has nothing to do. It measures real time, as a busy loop is real.
 */
export class GrowthBrake {
  #window: EventLoopUtilization | undefined;
  #requests = 0;
  #windowsLeft = 0;
  #hasCaughtUp = false;
  #isReceiverTheLimit = false;

  constructor(private readonly onWindowEnd: () => void) {}

  /** A request has got a connection, and has left `waiting` others in the queue. */
  served(openConnections: number, waiting: number): void {
    if (openConnections < FREE_GROWTH) return;
    if (!this.#window) this.#startWindow();
    this.#requests++;
    if (waiting === 0) this.#hasCaughtUp = true;
  }

  holds(connections: number): boolean {
    const isBrisk = this.#windowsLeft > 0 || this.#requests >= BRISK;
    return connections >= FREE_GROWTH && isBrisk && !this.#isReceiverTheLimit;
  }

  #startWindow(): void {
    this.#window = performance.eventLoopUtilization();
    setTimeout(() => this.#endWindow(), WINDOW_MS);
  }

  #endWindow(): void {
    const { utilization } = performance.eventLoopUtilization(this.#window);
    this.#windowsLeft = this.#requests >= BRISK ? WINDOWS_HELD : this.#windowsLeft - 1;
    this.#isReceiverTheLimit =
      this.#windowsLeft > 0 && !this.#hasCaughtUp && utilization < BUSY_LOOP;
    this.#requests = 0;
    this.#hasCaughtUp = false;
    this.#window = undefined;
    if (this.#windowsLeft > 0) this.#startWindow();
    this.onWindowEnd();
  }
}
