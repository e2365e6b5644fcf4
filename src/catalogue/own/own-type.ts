import { Refusal } from "../../base/refusal.js";
import type { EventTypeRow } from "../../store/event-types.js";
import { type DataCheck, dataCheckFor } from "./data-check.js";

/** One version of one of the platform's own event types. */
export class OwnType {
  #check: DataCheck | undefined;

  constructor(readonly row: EventTypeRow) {}

  /** The refusal that the data deserves, if any. `root` names the data in it. */
  refusalOf(data: Buffer, root: string): Refusal | undefined {
    const { name, schema } = this.row;
    if (!schema) return undefined;
    this.#check ??= dataCheckFor(schema);
    const fault = this.#check(data, root);
    if (!fault) return undefined;
    const message = `${fault.field} ${fault.problem}, by the schema of ${name}. Correct it, or change the schema with PUT /api/v1/event-types/${name}.`;
    return new Refusal(422, "schema_violation", message).about(fault.field);
  }
}

export type OwnTypes = ReadonlyMap<string, OwnType>;
