import type { Clock } from "../../src/base/clock.js";

/** A clock that moves only when told to. It starts at the real time, which verifiers compare with. */
export class ManualClock implements Clock {
  #timers = new Set<{ at: number; action: () => void }>();

  constructor(private time = Date.now()) {}

  now() {
    return this.time;
  }

  after(delayMs: number, action: () => void) {
    const timer = { at: this.time + delayMs, action };
    this.#timers.add(timer);
    return { cancel: () => void this.#timers.delete(timer) };
  }

  /** Jumps ahead, then runs each timer that has come due, earliest first. */
  advance(ms: number) {
    this.time += ms;
    const due = [...this.#timers].filter(({ at }) => at <= this.time).sort((a, b) => a.at - b.at);
    for (const timer of due) if (this.#timers.delete(timer)) timer.action();
  }
}
