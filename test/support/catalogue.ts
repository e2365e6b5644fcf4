import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { BUILT_IN_EVENT_TYPES } from "../../src/catalogue/built-in.js";

const ajv = new Ajv({ strict: true });
addFormats(ajv);

/** The catalogue lets receivers meet new members; what Waybill sends must hold only listed ones. */
function closed(schema: object) {
  return JSON.parse(JSON.stringify(schema), (_name, part) =>
    part?.type === "object" && part.properties ? { ...part, additionalProperties: false } : part,
  );
}

export function assertMatchesCatalogue(type: string, data: unknown) {
  const definition = BUILT_IN_EVENT_TYPES.get(type);
  if (!definition) throw new Error(`The catalogue has no event ${type}.`);
  if (!ajv.getSchema(type)) ajv.addSchema(closed(definition.schema), type);
  if (!ajv.validate(type, data)) throw new Error(`${type} breaks its schema: ${ajv.errorsText()}`);
}
