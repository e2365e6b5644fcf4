import { BUILT_IN_PROFILES } from "../profiles/built-in.js";
import type { Profile } from "../profiles/profile.js";
import type { Database, Step } from "../store/database.js";
import { holdProfile, readProfiles } from "../store/profiles.js";

export type ProfilesByName = ReadonlyMap<string, Profile>;

/** The built-in profiles and the platform's own. The database holds those, so all nodes agree. */
export class Profiles {
  /** By definition. A profile stays one object while it is unchanged, so it is compiled once. */
  #own = new Map<string, Profile>();

  constructor(private readonly database: Database) {}

  /** As they are now. */
  async all(): Promise<ProfilesByName> {
    const rows = await readProfiles(this.database);
    this.#own = new Map(
      rows.map(({ definition }) => [
        definition,
        this.#own.get(definition) ?? JSON.parse(definition),
      ]),
    );
    const all = new Map(BUILT_IN_PROFILES);
    for (const profile of this.#own.values()) all.set(profile.name, profile);
    return all;
  }

  /** Reads nothing if every name is a built-in profile's. */
  async covering(names: readonly string[]): Promise<ProfilesByName> {
    return names.every((name) => BUILT_IN_PROFILES.has(name)) ? BUILT_IN_PROFILES : this.all();
  }
}

/** For the commit that gives an endpoint this profile: conflicts if the profile has changed. */
export function holdingProfile(profile: Profile): Step[] {
  if (BUILT_IN_PROFILES.has(profile.name)) return [];
  return [holdProfile({ name: profile.name, definition: JSON.stringify(profile) })];
}
