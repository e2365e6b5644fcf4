import type { Profile } from "./profile.js";

/** Runs `compile` once for each profile. Profiles are never changed once in use. */
export function perProfile<T>(compile: (profile: Profile) => T): (profile: Profile) => T {
  const compiled = new WeakMap<Profile, T>();
  return (profile: Profile): T => {
    let result = compiled.get(profile);
    if (result === undefined) {
      result = compile(profile);
      compiled.set(profile, result);
    }
    return result;
  };
}
