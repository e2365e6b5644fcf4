import { type Command, Option } from "commander";
import { SetupError } from "../base/setup-error.js";
import type { Tenant, TenantInput } from "../client/index.js";
import {
  apiCommand,
  commandGroup,
  type ListFlags,
  listFlags,
  pageFor,
} from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";
import { shortTime } from "./shared/times.js";

interface DetailFlags {
  name?: string;
  contactEmail?: string;
}

const COLUMNS: Columns<Tenant> = {
  ID: (tenant) => tenant.id,
  NAME: (tenant) => tenant.name,
  CONTACT: (tenant) => tenant.contact_email,
  CREATED: (tenant) => shortTime(tenant.created_at),
};

const detailFlags = (): Option[] => [
  new Option("--name <name>", 'its name; "" clears it'),
  new Option("--contact-email <address>", 'where notices about it go; "" clears it'),
];

function detailsOf({ name, contactEmail }: DetailFlags): TenantInput {
  return {
    name: name === "" ? null : name,
    contact_email: contactEmail === "" ? null : contactEmail,
  };
}

const create = apiCommand<DetailFlags>({
  usage: "create <id>",
  aliases: ["put"],
  description: "create a tenant, or update the one that has this id",
  options: detailFlags(),
  examples: ['waybill tenants create acme --name "Acme Ltd" --contact-email it@example.com'],
  async run({ waybill, output }, flags, [id]) {
    await output.record(await waybill.tenants.put(id, detailsOf(flags)));
  },
});

const update = apiCommand<DetailFlags>({
  usage: "update <id>",
  description: "change a tenant that exists",
  options: detailFlags(),
  examples: ['waybill tenants update acme --name "Acme GmbH"'],
  async run({ waybill, output }, flags, [id]) {
    await waybill.tenants.get(id);
    await output.record(await waybill.tenants.put(id, detailsOf(flags)));
  },
});

const list = apiCommand<ListFlags>({
  usage: "list",
  description: "list tenants, newest first",
  options: listFlags(),
  examples: ["waybill tenants list", "waybill tenants list --all --json"],
  run: ({ waybill, output }, flags) =>
    output.list(
      waybill.tenants.list(pageFor(flags)),
      { columns: COLUMNS, noun: "tenants" },
      flags.limit,
    ),
});

const get = apiCommand({
  usage: "get [id]",
  aliases: ["show"],
  description: "show a tenant",
  examples: ["waybill tenants get acme"],
  async run(session, _flags, [id]) {
    await session.output.record(await session.waybill.tenants.get(id ?? (await session.tenant())));
  },
});

const erase = apiCommand<{ yes?: boolean }>({
  usage: "delete <id>",
  description: "erase a tenant and all that it holds",
  options: [new Option("--yes", "confirm it")],
  examples: ["waybill tenants delete acme --yes"],
  async run({ waybill, output }, { yes }, [id]) {
    if (!yes) {
      throw new SetupError(
        `This erases ${id} with its keys, endpoints, events and documents, for good. Add --yes to do it.`,
      );
    }
    await waybill.tenants.delete(id);
    await output.result({ id, deleted: true }, `Erased the tenant ${id}.`);
  },
});

export function tenantsCommand(): Command {
  return commandGroup(
    "tenants",
    [create, update, list, get, erase],
    ['waybill tenants create acme --name "Acme Ltd"', "waybill tenants list"],
  );
}
