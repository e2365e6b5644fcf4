import { randomUUID } from "node:crypto";
import type { Actor } from "../../audit/actor.js";
import { auditStep } from "../../audit/entry.js";
import { Batcher, type Waiter } from "../../base/batcher.js";
import type { Ids } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import type { RawJson } from "../../json/raw-json.js";
import { CacheLease } from "../../store/cache-lease.js";
import type { Database, Step } from "../../store/database.js";
import {
  advanceRevision,
  deleteEventType,
  listEventTypeRevisions,
  readEventTypes,
  saveEventType,
} from "../../store/event-types.js";
import { readFact } from "../../store/installation.js";
import { untilNoConflict } from "../../store/sql.js";
import { BUILT_IN_EVENT_TYPES } from "../built-in.js";
import { OPERATIONAL_EVENTS } from "../operational-events.js";
import { OwnType, type OwnTypes } from "./own-type.js";

const MAX_TYPES = 1000;
/** While publishes keep coming, the next read starts this long before they would have to wait for it. */
const RENEW_AHEAD_MS = 125;

export interface TypeDefinition {
  description: string;
  example: RawJson;
  schema?: RawJson | null;
}

interface Reading {
  readonly revision: string | undefined;
  readonly types: OwnTypes;
}

export function unknownEventType(name: string): Refusal {
  const message = `The catalogue has no event type "${name}". The operator adds one with PUT /api/v1/event-types/{name}.`;
  return new Refusal(404, "event_type_not_found", message);
}

/** The platform's own event types, kept in memory under the cache lease. */
export class Catalogue {
  readonly #lease: CacheLease;
  readonly #reads = new Batcher<Waiter<undefined, Reading>>((waiters) => this.#flush(waiters));
  #reading: Reading = { revision: undefined, types: new Map() };
  #trustedUntil = 0;
  #renewAt = 0;
  #changes = 0;

  constructor(
    private readonly database: Database,
    private readonly ids: Ids,
  ) {
    this.#lease = new CacheLease(database);
  }

  /** Types that no answered change has outdated, if they are at hand. */
  trusted(): OwnTypes | undefined {
    if (this.#lease.holds(this.#renewAt)) return this.#reading.types;
    if (!this.#lease.holds(this.#trustedUntil)) return undefined;
    this.#renewAt = this.#trustedUntil;
    // If it fails, the lease runs out, and the next caller's own read reports the error.
    this.#read().catch(() => {});
    return this.#reading.types;
  }

  async current(): Promise<OwnTypes> {
    return this.trusted() ?? (await this.#read()).types;
  }

  /** Adds or replaces a type, and resolves once that holds on every node. */
  async put(
    name: string,
    definition: TypeDefinition,
    actor: Actor,
  ): Promise<{ type: OwnType; isNew: boolean }> {
    const type = checkedType(name, definition);
    const entry = auditStep(this.ids, { actor, action: "event_type.stored", targetId: name });
    const before = await this.#change(
      type.row.revision,
      [saveEventType(type.row), entry],
      (types) => {
        if (types.size < MAX_TYPES || types.has(name)) return;
        throw new Refusal(
          422,
          "too_many_event_types",
          `The catalogue can hold ${MAX_TYPES} types of your own. Delete one first. A type needs no entry to be published.`,
        );
      },
    );
    return { type, isNew: !before.has(name) };
  }

  async delete(name: string, actor: Actor): Promise<void> {
    const entry = auditStep(this.ids, { actor, action: "event_type.deleted", targetId: name });
    await this.#change(randomUUID(), [deleteEventType(name), entry], (types) => {
      if (types.has(name)) return;
      if (!BUILT_IN_EVENT_TYPES.has(name)) throw unknownEventType(name);
      throw new Refusal(
        409,
        "built_in_event_type",
        `${name} is built in. Only the platform's own types can be deleted.`,
      );
    });
  }

  /** Gives the types as they were before. */
  async #change(next: string, steps: Step[], check: (types: OwnTypes) => void): Promise<OwnTypes> {
    const before = await untilNoConflict(async () => {
      const { revision, types } = await this.#read();
      check(types);
      try {
        await this.database.commit([advanceRevision(revision, next), ...steps]);
      } finally {
        this.#changes++;
        this.#trustedUntil = this.#renewAt = 0;
      }
      return types;
    });
    await this.#lease.outlast();
    return before;
  }

  #read(): Promise<Reading> {
    return new Promise((resolve, reject) => this.#reads.add({ input: undefined, resolve, reject }));
  }

  async #flush(waiters: Waiter<undefined, Reading>[]): Promise<void> {
    try {
      const [changes, trustedUntil] = [this.#changes, this.#lease.begin()];
      const revision = await readFact(this.database, "catalogue_revision");
      if (revision !== this.#reading.revision)
        this.#reading = { revision, types: await this.#readTypes() };
      // A change that this node made meanwhile may have come too late for the read.
      if (changes === this.#changes) {
        this.#trustedUntil = trustedUntil;
        this.#renewAt = trustedUntil - RENEW_AHEAD_MS;
      }
      for (const { resolve } of waiters) resolve(this.#reading);
    } catch (error) {
      for (const { reject } of waiters) reject(error);
    }
  }

  /** A type that has not changed keeps its compiled schema. */
  async #readTypes(): Promise<OwnTypes> {
    const types = new Map<string, OwnType>();
    const changed: string[] = [];
    for (const { name, revision } of await listEventTypeRevisions(this.database)) {
      const known = this.#reading.types.get(name);
      if (known?.row.revision === revision) types.set(name, known);
      else changed.push(name);
    }
    for (const row of await readEventTypes(this.database, changed))
      types.set(row.name, new OwnType(row));
    return types;
  }
}

function checkedType(name: string, { description, example, schema }: TypeDefinition): OwnType {
  if (OPERATIONAL_EVENTS.some((type) => type.name === name)) {
    throw new Refusal(
      422,
      "reserved_event_type",
      `${name} tells the operator of trouble, so only Waybill raises it. Choose another name.`,
    );
  }
  const type = new OwnType({
    name,
    revision: randomUUID(),
    description: JSON.stringify(description),
    example: example.bytes,
    schema: schema?.bytes ?? null,
  });
  const refusal = type.refusalOf(example.bytes, "example");
  if (refusal) throw refusal;
  return type;
}
