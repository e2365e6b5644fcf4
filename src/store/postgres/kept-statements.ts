import type pg from "pg";
import { isDirect } from "./pooler.js";
import type { Statement } from "./statements.js";

/** How a statement is sent. One that has no name is parsed and planned each time. */
export interface Preparation {
  readonly name: string;
  readonly isPrepared: boolean;
}

const UNNAMED: Preparation = { name: "", isPrepared: false };

/** The statements that one connection's server keeps between transactions. */
export class KeptStatements {
  /** Behind a pooler, the next transaction may run on another server, so nothing is kept. */
  #isDirect = false;
  readonly #byText = new Map<string, Preparation>();

  constructor(private readonly client: pg.ClientBase) {}

  preparationOf({ text, isKept }: Statement): Preparation {
    if (!isKept || !this.#isDirect) return UNNAMED;
    const known = this.#byText.get(text);
    if (known) return known;
    const added = { name: `waybill_${this.#byText.size}`, isPrepared: false };
    this.#byText.set(text, added);
    return added;
  }

  /** They have all run, in this server process. */
  noteSuccess(statements: readonly Statement[], processId: unknown): void {
    this.#isDirect = isDirect(this.client, processId);
    for (const { text } of statements) {
      const known = this.#byText.get(text);
      if (known?.isPrepared === false) this.#byText.set(text, { ...known, isPrepared: true });
    }
  }
}
