import { Command } from "commander";
import type { Profile } from "../client/index.js";
import { withExamples } from "./flags.js";
import { apiCommand, commandGroup } from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";

const COLUMNS: Columns<Profile> = {
  NAME: (profile) => profile.name,
  SIGNATURE: (profile) => profile.signature_header,
  TIMEOUT: (profile) => `${profile.timeout_seconds}s`,
  RETRIES: (profile) => profile.retry_schedule.length,
  SECRET: (profile) => profile.secret_form,
};

export function listProfiles(group: string, usage: string): Command {
  return apiCommand({
    usage,
    description: "list the wire profiles that an endpoint can have",
    examples: [`waybill ${group} ${usage}`],
    run: ({ waybill, output }) =>
      output.list(waybill.profiles.list(), { columns: COLUMNS, noun: "profiles" }),
  });
}

const get = apiCommand({
  usage: "get <name>",
  aliases: ["show"],
  description: "print a profile as a file, for a receiver or as the start of your own",
  examples: ["waybill profiles get standard > acme.json"],
  run: async ({ waybill, output }, _flags, [name]) =>
    output.exact(JSON.stringify(await waybill.profiles.get(name), null, 2)),
});

const check = withExamples(new Command("check"), ["waybill profiles check acme.json"])
  .description("check a profile file, with no server, and show a request in its form")
  .argument("<file>")
  .action(async (file) => (await import("./run-profile-check.js")).runProfileCheck(file));

const remove = apiCommand({
  usage: "delete <name>",
  description: "delete a profile of the platform's own that nothing uses",
  examples: ["waybill profiles delete acme"],
  async run({ waybill, output }, _flags, [name]) {
    await waybill.profiles.delete(name);
    await output.result({ name, deleted: true }, `Deleted the profile ${name}.`);
  },
});

export function profilesCommand(): Command {
  return commandGroup(
    "profiles",
    [listProfiles("profiles", "list"), get, check, remove],
    ["waybill profiles check acme.json", "waybill serve --profile acme.json"],
  );
}
