import { type EventLoopUtilization, performance } from "node:perf_hooks";

/** A pool this small may always grow. */
const FREE_GROWTH = 64;
const WINDOW_MS = 20;
/** At this many requests in a window, a wait for a connection is short. */
const BRISK = 64;
const BUSY_LOOP = 0.5;
/** One odd window may only mean that the machine was busy with other work. */
const WINDOWS_TO_BE_SURE = 3;

/**
 * Stops a pool from growing while its requests wait only for the CPU: handshakes would then slow
 * everything down. It lets go when connections stop coming free, or when requests keep waiting
 * while the event loop has little to do. It measures real time, as a busy loop is real.
 */
export class GrowthBrake {
  #window: EventLoopUtilization | undefined;
  #requests = 0;
  #hasCaughtUp = false;
  #slowWindows = WINDOWS_TO_BE_SURE;
  #idleWindows = 0;

  constructor(private readonly onWindowEnd: () => void) {}

  /** A request has got a connection, and has left `waiting` others in the queue. */
  served(openConnections: number, waiting: number): void {
    if (openConnections < FREE_GROWTH) return;
    if (!this.#window) this.#startWindow();
    if (++this.#requests >= BRISK) this.#slowWindows = 0;
    if (waiting === 0) this.#hasCaughtUp = true;
  }

  holds(connections: number): boolean {
    const doubtfulWindows = Math.max(this.#slowWindows, this.#idleWindows);
    return connections >= FREE_GROWTH && doubtfulWindows < WINDOWS_TO_BE_SURE;
  }

  #startWindow(): void {
    this.#window = performance.eventLoopUtilization();
    setTimeout(() => this.#endWindow(), WINDOW_MS);
  }

  #endWindow(): void {
    const { utilization } = performance.eventLoopUtilization(this.#window);
    const hasWaitedIdly = !this.#hasCaughtUp && utilization < BUSY_LOOP;
    this.#idleWindows = hasWaitedIdly ? this.#idleWindows + 1 : 0;
    if (this.#requests < BRISK) this.#slowWindows++;
    this.#requests = 0;
    this.#hasCaughtUp = false;
    this.#window = undefined;
    if (this.#slowWindows < WINDOWS_TO_BE_SURE) this.#startWindow();
    else this.#idleWindows = 0;
    this.onWindowEnd();
  }
}
