import { DEFAULTS } from "../defaults.js";
import type { Profile } from "../profile.js";
import { checkBody } from "./body.js";
import { FORM } from "./form.js";
import { checkHeaders, checkSecret, checkSignature } from "./signing.js";

/** A copy of `given` with the defaults filled in. Throws `InvalidProfile` for the first fault. */
export function checkProfile(given: unknown): Profile {
  FORM.check(given, "");
  const copy = JSON.parse(JSON.stringify(given));
  // The first spread only keeps the fields in their author's order.
  const profile: Profile = { ...copy, ...DEFAULTS, ...copy };
  checkSecret(profile);
  checkHeaders(profile);
  checkSignature(profile);
  checkBody(profile);
  return profile;
}
