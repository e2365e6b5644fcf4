import type { JsonValue, Profile } from "./profile.js";

export interface EnvelopeValue {
  /** Member names and list positions, from the top of the body. */
  path: string[];
  value: JsonValue;
}

/** Every value in the envelope, at any depth. An object or list comes before what it holds. */
export function envelopeValues({ envelope }: Profile): Generator<EnvelopeValue> {
  return valuesIn(envelope?.members ?? null, []);
}

function* valuesIn(parent: JsonValue, above: string[]): Generator<EnvelopeValue> {
  if (typeof parent !== "object" || parent === null) return;
  for (const [name, value] of Object.entries(parent)) {
    const path = [...above, name];
    yield { path, value };
    yield* valuesIn(value, path);
  }
}

/** Where the body carries an event field, such as `{event_id}`. */
export function pathOf(profile: Profile, field: string): string[] | undefined {
  for (const { path, value } of envelopeValues(profile)) if (value === field) return path;
  return undefined;
}
