/** Runs the actions that share a key one at a time, in the order in which they came. */
export class Turns {
  readonly #lastByKey = new Map<string, Promise<unknown>>();

  async take<Result>(key: string, action: () => Promise<Result>): Promise<Result> {
    const turn = (this.#lastByKey.get(key) ?? Promise.resolve()).then(action, action);
    this.#lastByKey.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.#lastByKey.get(key) === turn) this.#lastByKey.delete(key);
    }
  }
}
