import { isDeepStrictEqual } from "node:util";
import { type Actor, SYSTEM } from "../audit/actor.js";
import { auditStep } from "../audit/entry.js";
import type { Ids } from "../base/ids.js";
import { Refusal } from "../base/refusal.js";
import { SetupError } from "../base/setup-error.js";
import { BUILT_IN_PROFILES } from "../profiles/built-in.js";
import type { Profile } from "../profiles/profile.js";
import { CacheLease } from "../store/cache-lease.js";
import type { Database, Step } from "../store/database.js";
import {
  deleteProfile,
  guardIfUnused,
  insertProfile,
  type ProfileRow,
  readProfiles,
  replaceProfile,
} from "../store/profiles.js";
import { untilNoConflict } from "../store/sql.js";

/** The field whose change would alter stored deliveries' bodies, or outlaw an existing endpoint. */
function breakingChange(before: Profile, after: Profile): string | undefined {
  if (JSON.stringify(before.envelope?.members) !== JSON.stringify(after.envelope?.members))
    return "envelope";
  const changes = {
    "envelope.flattensBuiltInEvents":
      !before.envelope?.flattensBuiltInEvents !== !after.envelope?.flattensBuiltInEvents,
    "secret.prefix": before.secret.prefix !== after.secret.prefix,
    "secret.encoding": before.secret.encoding !== after.secret.encoding,
    "secret.key": before.secret.key !== after.secret.key,
    "secret.minLength": before.secret.minLength < after.secret.minLength,
    "secret.maxLength": before.secret.maxLength > after.secret.maxLength,
    allowsUnsigned: before.allowsUnsigned && !after.allowsUnsigned,
    urlRules: Object.entries(after.urlRules).some(
      ([rule, value]) => value && value !== before.urlRules[rule as keyof Profile["urlRules"]],
    ),
  };
  return Object.entries(changes).find(([, isBreaking]) => isBreaking)?.[0];
}

async function stepsToStore(
  database: Database,
  profile: Profile,
  stored: ProfileRow | undefined,
): Promise<Step[]> {
  const { name } = profile;
  const definition = JSON.stringify(profile);
  if (!stored) return [insertProfile({ name, definition })];
  const before: Profile = JSON.parse(stored.definition);
  const field = breakingChange(before, profile);
  if (!field) return isDeepStrictEqual(before, profile) ? [] : replaceProfile(stored, definition);
  const stillUnused = await guardIfUnused(database, name);
  if (stillUnused) return [...replaceProfile(stored, definition), stillUnused];
  throw new SetupError(
    `The file of the profile "${name}" changes ${field}, on which its endpoints or their deliveries depend. Undo that, or give the new form another name. Without the file, the stored profile goes on working, and GET /api/v1/profiles/${name} shows it.`,
  );
}

/** Stores all the profiles or none. Gives the names of those that were new or have changed. */
export async function storeProfiles(
  { database, ids }: { database: Database; ids: Ids },
  profiles: readonly Profile[],
): Promise<string[]> {
  if (profiles.length === 0) return [];
  return untilNoConflict(async () => {
    const rows = await readProfiles(database);
    const changes = new Map<string, Step[]>();
    for (const profile of profiles) {
      const steps = await stepsToStore(
        database,
        profile,
        rows.find(({ name }) => name === profile.name),
      );
      if (steps.length > 0) changes.set(profile.name, steps);
    }
    if (changes.size === 0) return [];
    const entries = [...changes.keys()].map((targetId) =>
      auditStep(ids, { actor: SYSTEM, action: "profile.stored", targetId }),
    );
    await database.commit([...[...changes.values()].flat(), ...entries]);
    await new CacheLease(database).outlast();
    return [...changes.keys()];
  });
}

export function unknownProfile(name: string): Refusal {
  return new Refusal(
    404,
    "profile_not_found",
    `There is no profile "${name}". The operator adds one with waybill serve --profile FILE.`,
  );
}

export async function removeProfile(
  { database, ids }: { database: Database; ids: Ids },
  name: string,
  actor: Actor,
): Promise<void> {
  if (BUILT_IN_PROFILES.has(name)) {
    throw new Refusal(
      409,
      "built_in_profile",
      `The profile "${name}" is built in. Only the platform's own can be deleted.`,
    );
  }
  await untilNoConflict(async () => {
    if (!(await readProfiles(database)).some((row) => row.name === name))
      throw unknownProfile(name);
    const stillUnused = await guardIfUnused(database, name);
    if (!stillUnused) {
      const message = `Endpoints or their deliveries have the profile "${name}". Delete the endpoints, and wait until retention has erased the deliveries.`;
      throw new Refusal(409, "profile_in_use", message);
    }
    const entry = auditStep(ids, { actor, action: "profile.deleted", targetId: name });
    await database.commit([deleteProfile(name), stillUnused, entry]);
  });
}
