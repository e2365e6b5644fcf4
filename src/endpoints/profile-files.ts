import { SetupError } from "../base/setup-error.js";
import { BUILT_IN_EVENT_TYPES } from "../catalogue/built-in.js";
import type { Profile } from "../profiles/profile.js";
import { readProfile } from "../profiles/profile-file.js";

/** Reads the files of `--profile`, and checks all that needs no database. */
export function readProfileFiles(files: readonly string[]): Profile[] {
  const fileOf = new Map<string, string>();
  return files.map((file) => {
    const profile = readProfile(file);
    const other = fileOf.get(profile.name);
    if (other)
      throw new SetupError(
        `${file}: name is "${profile.name}", as it is in ${other}. Rename one, or give only one.`,
      );
    fileOf.set(profile.name, file);
    checkFlattening(profile, file);
    return profile;
  });
}

function checkFlattening({ envelope }: Profile, file: string): void {
  if (!envelope?.flattensBuiltInEvents) return;
  for (const [member, value] of Object.entries(envelope.members)) {
    for (const { name, schema } of BUILT_IN_EVENT_TYPES.values()) {
      const forms = schema.anyOf ?? schema.allOf ?? [schema];
      const holds = ({ properties = {} }): boolean => Object.hasOwn(properties, member);
      if (value === "{data}" || !forms.some(holds)) continue;
      throw new SetupError(
        `${file}: envelope.members.${member} is also a member of ${name}, so a body would hold it twice. Rename it, or leave flattensBuiltInEvents out.`,
      );
    }
  }
}
