import { type Command, Option } from "commander";
import { SetupError } from "../../base/setup-error.js";
import { apiCommand } from "../shared/api-command.js";
import { settingFlags, settingsFrom } from "./settings.js";

interface CreateFlags {
  pull?: boolean;
  id?: string;
  profile?: string;
  secret?: string;
  unsigned?: boolean;
  keyVersion?: number;
  disabled?: boolean;
}

export const create = apiCommand<CreateFlags>({
  usage: "create [receiver-url]",
  description: "create an endpoint, and print its secret this once",
  options: [
    new Option("--pull", "give it no URL: its requests are fetched"),
    new Option("--id <id>", "an id of your own; an endpoint that has it is replaced"),
    new Option("--profile <name>", "its wire profile (default: standard)"),
    ...settingFlags(),
    new Option("--secret <secret>", "a secret that the receiver has already"),
    new Option("--unsigned", "no secret, where the profile allows it").conflicts("secret"),
    new Option("--key-version <number>", "with --id, that secret's version").argParser(Number),
    new Option("--disabled", "send it nothing until it is enabled"),
  ],
  examples: [
    "waybill endpoints create https://example.com/hooks --tenant acme",
    "waybill endpoints create https://example.com/hooks --profile suparse --event-types 'task.*'",
    "waybill endpoints create --pull --name 'Behind the firewall'",
  ],
  async run(session, flags, [url]) {
    if ((url === undefined) !== Boolean(flags.pull)) {
      throw new SetupError(
        "Give either the receiver's URL, as in `waybill endpoints create https://example.com/hooks`, or --pull. (--url says where Waybill is.)",
      );
    }
    if (flags.keyVersion !== undefined && flags.id === undefined) {
      throw new SetupError("--key-version is for importing an endpoint, so it needs --id.");
    }
    const { endpoints } = session.waybill;
    const tenant = await session.tenant();
    const body = {
      ...settingsFrom(flags),
      url: url ?? null,
      profile: flags.profile,
      secret: flags.unsigned ? null : flags.secret,
      enabled: !flags.disabled,
    };
    const endpoint = await (flags.id === undefined
      ? endpoints.create(tenant, body)
      : endpoints.put(tenant, flags.id, { ...body, key_version: flags.keyVersion }));
    await session.output.record(endpoint);
    if (endpoint.secret) session.output.note("\nThe secret is shown only this once.");
  },
});

export const update = apiCommand({
  usage: "update <id> [receiver-url]",
  description: "change an endpoint; what is not named stays",
  options: settingFlags(),
  examples: [
    "waybill endpoints update ENDPOINT_ID https://example.com/new-hooks",
    "waybill endpoints update ENDPOINT_ID --header 'X-Team: billing' --retry-schedule 1m,1h",
  ],
  async run(session, flags, [id, url], command) {
    const usage = `A new URL for the receiver goes after the id, as in \`waybill endpoints update ${id} URL\`.`;
    if (url === undefined && Object.keys(settingsFrom(flags)).length === 0) {
      throw new SetupError(`Name something to change. ${usage}`);
    }
    // It is easy to take --url for the receiver's, and the key must not be sent there.
    if (command.getOptionValueSource("url") === "cli" && !(await session.reachesWaybill())) {
      throw new SetupError(
        `--url says where Waybill is, and none answers at ${flags.url}. ${usage}`,
      );
    }
    const { endpoints } = session.waybill;
    const tenant = await session.tenant();
    const patch = settingsFrom(flags, await endpoints.get(tenant, id));
    await session.output.record(await endpoints.update(tenant, id, { ...patch, url }));
  },
});

function switchCommand(verb: "enable" | "disable", description: string): Command {
  return apiCommand({
    usage: `${verb} <id>`,
    description,
    examples: [`waybill endpoints ${verb} ENDPOINT_ID`],
    async run(session, _flags, [id]) {
      const patch = { enabled: verb === "enable" };
      const endpoint = await session.waybill.endpoints.update(await session.tenant(), id, patch);
      await session.output.result(endpoint, `The endpoint ${id} is ${verb}d.`);
    },
  });
}

export const enable = switchCommand("enable", "send it new events again");
export const disable = switchCommand(
  "disable",
  "send it nothing, and cancel its pending deliveries",
);

export const remove = apiCommand({
  usage: "delete <id>",
  description: "delete an endpoint, and cancel its pending deliveries",
  examples: ["waybill endpoints delete ENDPOINT_ID"],
  async run(session, _flags, [id]) {
    await session.waybill.endpoints.delete(await session.tenant(), id);
    await session.output.result({ id, deleted: true }, `Deleted the endpoint ${id}.`);
  },
});
