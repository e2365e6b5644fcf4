import { Refusal } from "../../base/refusal.js";
import type { Database, Step, Value } from "../../store/database.js";
import type { RecordKey } from "../../store/documents/records.js";
import type { Stored } from "../stored.js";

const ABSENT = 0;

export interface Slot<State> extends Readonly<RecordKey> {
  /** As it was read. */
  readonly version: number;
  readonly changedAt: number | null;
  readonly state: State | undefined;
  readonly isGone: boolean;
  readonly isChanged: boolean;
}

export function isStored(slot: Slot<unknown>): boolean {
  return slot.version !== ABSENT;
}

function gone(kind: string, id: string): Refusal {
  const message = `The ${kind} "${id}" has been erased or has expired. Leave it out of reports, or use a new id.`;
  return new Refusal(410, `${kind}_gone`, message);
}

const nameOf = (tenantRef: number, id: string): string => `${tenantRef} ${id}`;

/** The records of one kind that a batch of reports has read, with its changes to them. */
export class Shelf<State> {
  readonly #slots = new Map<string, Slot<State>>();
  /** What the current report has replaced, in case it is refused after all. */
  #replaced: Slot<State>[] = [];

  constructor(private readonly stored: Stored<State>) {}

  async load(database: Database, keys: readonly RecordKey[]): Promise<void> {
    if (keys.length === 0) return;
    for (const key of keys) this.#fill(key, ABSENT, null, undefined);
    for (const row of await this.stored.read(database, [...this.#slots.values()])) {
      const state = row.state === null ? undefined : this.stored.decode(row as never);
      this.#fill(row, row.version, row.changedAt, state);
    }
  }

  slots(): Slot<State>[] {
    return [...this.#slots.values()];
  }

  slot(tenantRef: number, id: string): Slot<State> {
    const slot = this.#slots.get(nameOf(tenantRef, id));
    if (!slot) throw new Error(`The ${this.stored.kind} ${id} was not loaded.`);
    return slot;
  }

  /** Nothing if it has never been reported. Refuses one that is gone. */
  get(tenantRef: number, id: string): State | undefined {
    const { state, isGone } = this.slot(tenantRef, id);
    if (isGone) throw gone(this.stored.kind, id);
    return state;
  }

  put(tenantRef: number, id: string, state: State): void {
    const slot = this.slot(tenantRef, id);
    this.#replaced.push(slot);
    this.#set({ ...slot, state, isChanged: true });
  }

  remove(tenantRef: number, id: string): void {
    const slot = this.slot(tenantRef, id);
    this.#replaced.push(slot);
    if (!slot.isGone) this.#set({ ...slot, isGone: true, isChanged: true });
  }

  keepChanges(): void {
    this.#replaced = [];
  }

  undoChanges(): void {
    for (const slot of this.#replaced.splice(0).reverse()) this.#set(slot);
  }

  /** Writes what changed. Conflicts if anything that was read has changed since. */
  steps(now: number): Step[] {
    const { table, encode, encodeRemains } = this.stored;
    const [inserted, updated, checked]: [Value[][], Value[][], Value[][]] = [[], [], []];
    for (const { tenantRef, id, version, state, isGone, isChanged } of this.#slots.values()) {
      if (!isChanged || state === undefined) {
        if (version !== ABSENT) checked.push([tenantRef, id, version]);
        continue;
      }
      const content = isGone ? [null, ...encodeRemains(state)] : [now, ...encode(state)];
      if (version === ABSENT) inserted.push([tenantRef, id, 1, ...content]);
      else updated.push([tenantRef, id, version, version + 1, ...content]);
    }
    return [
      { bulk: table.update, rows: updated },
      { bulk: table.check, rows: checked },
      { bulk: table.insert, rows: inserted },
    ].filter(({ rows }) => rows.length > 0);
  }

  #fill(
    { tenantRef, id }: RecordKey,
    version: number,
    changedAt: number | null,
    state: State | undefined,
  ): void {
    const isGone = version !== ABSENT && state === undefined;
    this.#set({ tenantRef, id, version, changedAt, state, isGone, isChanged: false });
  }

  #set(slot: Slot<State>): void {
    this.#slots.set(nameOf(slot.tenantRef, slot.id), slot);
  }
}
