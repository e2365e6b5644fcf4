export interface BatcherOptions<Item> {
  /** How long a batch gathers items before it starts. Without it, until the event loop turns. */
  lingerMs?: number;
  /** While items keep coming, a batch lingers again and again, up to this long in all. */
  maxLingerMs?: number;
  /** How many batches may run at once. */
  parallel?: number;
  /** A batch takes items until their weights reach `maxWeight`. */
  weigh?: (item: Item) => number;
  maxWeight?: number;
}

/** A batched call that somebody waits for. */
export interface Waiter<Input, Output> {
  readonly input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

/**
 * Gathers items for `flush`, which must not reject. Items that come while it runs form the next
 * batch, so batches grow with the load and an idle server adds no delay.
 */
export class Batcher<Item> {
  readonly #waiting: Item[] = [];
  readonly #onIdle: (() => void)[] = [];
  #scheduled = false;
  #running = 0;

  constructor(
    private readonly flush: (items: Item[]) => Promise<void>,
    private readonly options: BatcherOptions<Item> = {},
  ) {}

  add(item: Item): void {
    this.#waiting.push(item);
    this.#schedule(this.options.lingerMs);
  }

  async idle(): Promise<void> {
    if (this.#running === 0 && this.#waiting.length === 0) return;
    await new Promise<void>((resolve) => this.#onIdle.push(resolve));
  }

  #schedule(lingerMs = 0): void {
    if (this.#scheduled || this.#running === (this.options.parallel ?? 1)) return;
    this.#scheduled = true;
    if (lingerMs > 0) this.#linger(lingerMs, performance.now() + (this.options.maxLingerMs ?? 0));
    else setImmediate(this.#run);
  }

  #linger(lingerMs: number, until: number): void {
    const lengthBefore = this.#waiting.length;
    setTimeout(() => {
      const isGrowing = this.#waiting.length > lengthBefore;
      if (isGrowing && performance.now() < until) this.#linger(lingerMs, until);
      else void this.#run();
    }, lingerMs);
  }

  readonly #run = async (): Promise<void> => {
    const batch = this.#waiting.splice(0, this.#nextBatchLength());
    const isBehind = this.#waiting.length > 0;
    this.#scheduled = false;
    this.#running++;
    if (isBehind) this.#schedule();
    await this.flush(batch);
    this.#running--;
    if (this.#waiting.length > 0) this.#schedule(isBehind ? 0 : this.options.lingerMs);
    else if (this.#running === 0) for (const resolve of this.#onIdle.splice(0)) resolve();
  };

  #nextBatchLength(): number {
    const { weigh, maxWeight = Number.POSITIVE_INFINITY } = this.options;
    let length = 0;
    let weight = 0;
    for (const item of this.#waiting) {
      if (weight >= maxWeight) break;
      weight += weigh?.(item) ?? 1;
      length++;
    }
    return length;
  }
}
