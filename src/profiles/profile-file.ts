import { readFileSync } from "node:fs";
import { BUILT_IN_PROFILES } from "./built-in.js";
import { checkProfile } from "./check/check-profile.js";
import { InvalidProfile, refuse } from "./check/invalid-profile.js";
import type { Profile } from "./profile.js";

const MAX_KIB = 64;

/** Reads and checks a platform's own profile. Throws `InvalidProfile`, which names the file. */
export function readProfile(file: string | URL): Profile {
  try {
    const profile = checkProfile(readJson(file));
    if (!BUILT_IN_PROFILES.has(profile.name)) return profile;
    refuse("name", `is "${profile.name}", which is a built-in profile. Choose another name.`);
  } catch (error) {
    if (!(error instanceof InvalidProfile)) throw error;
    throw new InvalidProfile(error.field, `${file}: ${error.message}`);
  }
}

function readJson(file: string | URL): unknown {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    refuse(
      "",
      `cannot be read (${(error as NodeJS.ErrnoException).code}). Give the path of a JSON file.`,
    );
  }
  if (bytes.length > MAX_KIB * 1024)
    refuse("", `is over ${MAX_KIB} KiB. Check that this is the right file.`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    refuse("", `is not JSON: ${cause}. Save it as UTF-8, with no comments or trailing commas.`);
  }
}
