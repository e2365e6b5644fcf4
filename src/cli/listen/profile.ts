import { isDeepStrictEqual } from "node:util";
import { SetupError } from "../../base/setup-error.js";
import type { Profile } from "../../profiles/profile.js";
import { readProfile } from "../../profiles/profile-file.js";
import type { Session } from "../shared/session.js";

/** The server signs, so it must have a file's profile just as the file has it. */
export async function profileName({ waybill }: Session, given: string): Promise<string> {
  // No profile's name holds a dot or a slash.
  if (!/[./\\]/.test(given)) return given;
  const wanted = readProfile(given);
  const stored = await waybill.profiles.get(wanted.name);
  const fields = Object.keys({ ...stored, ...wanted }) as (keyof Profile)[];
  const different = fields.filter((field) => !isDeepStrictEqual(stored[field], wanted[field]));
  if (different.length === 0) return wanted.name;
  throw new SetupError(
    `${given} differs from the server's ${wanted.name} profile in ${different.join(", ")}. Start the server with this file, or save the server's: waybill profiles get ${wanted.name}`,
  );
}
