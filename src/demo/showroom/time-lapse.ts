import { type Clock, systemClock, type Timer } from "../../base/clock.js";

interface Alarm {
  readonly at: number;
  readonly action: () => void;
  live?: Timer;
}

/** Starts in the past and jumps forward, until it has caught up and is the real clock. */
export class TimeLapse implements Clock {
  readonly #alarms = new Set<Alarm>();

  constructor(private lagMs: number) {}

  now(): number {
    return systemClock.now() - this.lagMs;
  }

  after(delayMs: number, action: () => void): Timer {
    if (this.lagMs === 0) return systemClock.after(delayMs, action);
    const alarm: Alarm = { at: this.now() + delayMs, action };
    this.#alarms.add(alarm);
    return {
      cancel: () => {
        this.#alarms.delete(alarm);
        alarm.live?.cancel();
      },
    };
  }

  /** In the past, timers run only when this is called, so nothing starts just before a jump. */
  runDueTimers(): void {
    for (const alarm of [...this.#alarms]) {
      if (alarm.at <= this.now() && this.#alarms.delete(alarm)) alarm.action();
    }
  }

  jumpTo(time: number): void {
    this.lagMs = Math.min(this.lagMs, Math.max(systemClock.now() - time, 1));
    this.runDueTimers();
  }

  catchUp(): void {
    this.lagMs = 0;
    for (const alarm of this.#alarms) {
      alarm.live = systemClock.after(Math.max(alarm.at - this.now(), 0), alarm.action);
    }
    this.#alarms.clear();
  }
}
