/** A list of event types, and of patterns that end in `*`. */
export class Subscription {
  readonly #names: Set<string>;
  readonly #prefixes: string[];

  constructor(eventTypes: readonly string[]) {
    this.#names = new Set(eventTypes);
    this.#prefixes = eventTypes
      .filter((type) => type.endsWith("*"))
      .map((type) => type.slice(0, -1));
  }

  includes(type: string): boolean {
    return this.#prefixes.some((prefix) => type.startsWith(prefix)) || this.#names.has(type);
  }
}
