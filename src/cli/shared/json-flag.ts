import { Refusal } from "../../base/refusal.js";
import { SetupError } from "../../base/setup-error.js";
import { RawJson } from "../../json/raw-json.js";
import { parseAt } from "../publish/check.js";
import { nameOf, readWhole, STANDARD_INPUT } from "./input.js";

/** A flag's value: JSON, `@FILE`, or `-` for standard input. An object stays as it was written. */
export async function readJsonFlag(flag: string, given: string): Promise<unknown> {
  const file = given === STANDARD_INPUT || given.startsWith("@") ? given.replace(/^@/, "") : null;
  const bytes = file === null ? Buffer.from(given) : await readWhole(file, 5);
  try {
    return parseAt(bytes, "raw");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const hint = file === null ? " Put JSON in single quotes, or name a file as @FILE." : "";
    throw new SetupError(`${file === null ? flag : nameOf(file)}: ${error.message}${hint}`);
  }
}

export async function readObjectText(flag: string, given: string): Promise<string> {
  const value = await readJsonFlag(flag, given);
  if (value instanceof RawJson) return value.bytes.toString();
  throw new SetupError(`${flag} must be a JSON object.`);
}
