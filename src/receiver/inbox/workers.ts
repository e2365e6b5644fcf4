import { setImmediate } from "node:timers/promises";
import type { Clock } from "../clock.js";

// Finds retries that have come due, and events that another process stored or abandoned.
const POLL_MS = 1000;

/** Loops that each call `work` until it finds nothing to do, then rest until woken or polled. */
export class Workers {
  readonly #loops: Promise<void>[];
  readonly #resting = new Set<() => void>();
  #awaitingIdle: (() => void)[] = [];
  #wakeCount = 0;
  #stopped = false;

  /** `work` never rejects. */
  constructor(
    count: number,
    private readonly clock: Clock,
    private readonly work: () => Promise<boolean>,
  ) {
    this.#loops = Array.from({ length: count }, () => this.#loop());
  }

  wake(): void {
    this.#wakeCount += 1;
    for (const resume of [...this.#resting]) resume();
  }

  /** Resolves once every loop has looked for work since this call, and found none. */
  async idle(): Promise<void> {
    if (this.#stopped) return;
    this.wake();
    await new Promise<void>((resolve) => this.#awaitingIdle.push(resolve));
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.wake();
    await Promise.all(this.#loops);
    this.#announceIdle();
  }

  async #loop(): Promise<void> {
    for (;;) {
      // SQLite answers without I/O, so a backlog would otherwise keep requests from being read.
      await setImmediate();
      if (this.#stopped) return;
      const wakeCount = this.#wakeCount;
      if (!(await this.work()) && wakeCount === this.#wakeCount) await this.#rest();
    }
  }

  #rest(): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        timer.cancel();
        this.#resting.delete(resume);
        resolve();
      };
      const timer = this.clock.after(POLL_MS, resume);
      this.#resting.add(resume);
      if (this.#resting.size === this.#loops.length) this.#announceIdle();
    });
  }

  #announceIdle(): void {
    for (const resolve of this.#awaitingIdle) resolve();
    this.#awaitingIdle = [];
  }
}
