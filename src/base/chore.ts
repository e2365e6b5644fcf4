import { setTimeout as sleep } from "node:timers/promises";
import type { Clock, Timer } from "./clock.js";
import type { Log } from "./log.js";

const SLOW_RUN_MS = 100;
const LONGEST_REST_MS = 3000;

export interface ChoreDefinition {
  readonly name: string;
  readonly everyMs: number;
  /** For a poll that is quick unless the database is in trouble, and must not add to that trouble. */
  readonly restsWhenSlow?: boolean;
  /** Works in small steps that a later run can resume, and returns early once `signal` aborts. */
  run(signal: AbortSignal): Promise<void>;
}

/** Background work that runs at the start, then at intervals, never twice at once. */
export class Chore {
  readonly #stopping = new AbortController();
  #timer: Timer | undefined;
  #running: Promise<void> | undefined;
  #runAgain = false;

  constructor(
    private readonly definition: ChoreDefinition,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Runs now, or straight after the run that is under way. */
  wake(): void {
    if (this.#stopping.signal.aborted) return;
    this.#timer?.cancel();
    this.#timer = this.clock.after(this.definition.everyMs, () => this.wake());
    this.#runAgain = true;
    this.#running ??= this.#run();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#timer?.cancel();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (this.#runAgain && !signal.aborted) {
      this.#runAgain = false;
      const startedAt = performance.now();
      await this.definition.run(signal).catch((err: unknown) => {
        this.log.error({ chore: this.definition.name, err }, "background work failed");
      });
      const tookMs = performance.now() - startedAt;
      if (!this.definition.restsWhenSlow || tookMs < SLOW_RUN_MS) continue;
      await sleep(Math.min(10 * tookMs, LONGEST_REST_MS), undefined, { signal }).catch(() => {});
    }
    this.#running = undefined;
  }
}
