import { invalid } from "../../base/refusal.js";
import { type DataCheck, dataCheckFor } from "../../catalogue/own/data-check.js";
import { RESERVED_TYPES } from "../../catalogue/reserved.js";
import { WaybillError } from "../../client/error.js";
import type { Session } from "../shared/session.js";
import type { CheckedEvent } from "./check.js";

/** Holds events to the server's catalogue, before any is sent. */
export class TypeRules {
  readonly #checks = new Map<string, DataCheck>();

  /** The platform's own types, each with its schema if it has one. Null leaves all to the server. */
  private constructor(private readonly schemas: ReadonlyMap<string, object | null> | null) {}

  /** A reporter's key cannot read the catalogue, and a dry run needs no server. */
  static async fetch(session: Session, isDryRun = false): Promise<TypeRules> {
    const schemas = new Map<string, object | null>();
    try {
      for await (const type of session.waybill.eventTypes.list(isDryRun ? { retries: 0 } : {})) {
        if (!type.built_in) schemas.set(type.name, type.schema);
      }
      return new TypeRules(schemas);
    } catch (error) {
      const mayGoOn = isDryRun || (error instanceof WaybillError && error.code === "forbidden");
      if (!mayGoOn) throw error;
      if (isDryRun)
        session.output.note(
          "The catalogue could not be read, so types and schemas are not checked.",
        );
      return new TypeRules(null);
    }
  }

  /** Throws a `Refusal`. */
  check({ type, data }: CheckedEvent): void {
    if (!this.schemas) return;
    const schema = this.schemas.get(type);
    const reserved = schema === undefined && RESERVED_TYPES.get(type);
    if (reserved) throw invalid(`${reserved} To try a receiver: waybill trigger ${type}`);
    if (!schema) return;
    const check = this.#checks.get(type) ?? dataCheckFor(Buffer.from(JSON.stringify(schema)));
    this.#checks.set(type, check);
    const fault = check(data.bytes, "data");
    if (fault) throw invalid(`${fault.field} ${fault.problem}, by the schema of ${type}.`);
  }
}
