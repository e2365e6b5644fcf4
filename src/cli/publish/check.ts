import { isUtf8 } from "node:buffer";
import type { Static } from "@sinclair/typebox";
import { BatchInput } from "../../api/schemas/events.js";
import { validated } from "../../api/validation.js";
import { invalid } from "../../base/refusal.js";
import { parseJson, type RawShape } from "../../json/parse.js";

const Line = BatchInput.properties.events.items;

export type CheckedEvent = Static<typeof Line>;

export function isEventMember(name: string): boolean {
  return Object.hasOwn(Line.properties, name);
}

/** Holds an event to the server's own rules. Throws a `Refusal`. */
export function checkedEvent(given: unknown): CheckedEvent {
  return validated(Line, given, "An event");
}

/** Parses text that starts at this line of its file, and so names a fault's place there. */
export function parseAt(bytes: Buffer, shape: RawShape, line = 1): unknown {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw invalid("The text is not UTF-8. Save it as UTF-8.");
  try {
    return parseJson(bytes, shape);
  } catch {
    return parseJson(
      line === 1 ? bytes : Buffer.concat([Buffer.alloc(line - 1, "\n"), bytes]),
      shape,
    );
  }
}
