import { type Command, Option } from "commander";
import { SetupError } from "../base/setup-error.js";
import type { Key, NewKey } from "../client/index.js";
import { PLATFORM_ROLES, type PlatformRole, type Role, TENANT_ROLES } from "../tenants/roles.js";
import { databaseUrlFlag, dataFlag } from "./flags.js";
import {
  apiCommand,
  commandGroup,
  type ListFlags,
  listFlags,
  pageFor,
} from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";
import type { Session } from "./shared/session.js";
import { shortTime } from "./shared/times.js";

interface CreateFlags {
  role?: Role;
  name?: string;
  existingKey?: string;
  data: string;
  databaseUrl?: string;
}

const COLUMNS: Columns<Key> = {
  ID: (key) => key.id,
  ROLE: (key) => key.role,
  NAME: (key) => key.name,
  CREATED: (key) => shortTime(key.created_at),
};

const platformFlag = (): Option =>
  new Option("--platform", "the platform's keys, even if a tenant is set");

const isPlatformRole = (role: Role): role is PlatformRole =>
  PLATFORM_ROLES.some((known) => known === role);

async function createKey(session: Session, flags: CreateFlags, command: Command): Promise<NewKey> {
  const isTyped = (name: string): boolean => command.getOptionValueSource(name) === "cli";
  const isLocal = isTyped("data") || isTyped("databaseUrl");
  const usesData = isLocal || !(session.hasKey || isTyped("url"));
  const role = flags.role ?? (usesData && !isTyped("tenant") ? "operator" : undefined);
  if (!role) {
    throw new SetupError(
      `Give --role: ${TENANT_ROLES.join(", ")} for a tenant, or ${PLATFORM_ROLES.join(", ")} for the platform.`,
    );
  }
  const request = { name: flags.name, key: flags.existingKey };
  if (!isPlatformRole(role)) {
    if (isLocal) {
      throw new SetupError(
        "Only a platform key can be made from the data. Make an operator's key, and this one with that.",
      );
    }
    return session.waybill.keys.create(await session.tenant(), { role, ...request });
  }
  if (isTyped("tenant")) {
    throw new SetupError(
      `A key with the role ${role} works for every tenant. Leave out --tenant, or choose one of ${TENANT_ROLES.join(", ")}.`,
    );
  }
  if (!usesData) return session.waybill.platformKeys.create({ role, ...request });
  // A typed --data must not lose to a WAYBILL_DATABASE_URL that happens to be set.
  const where = isTyped("data") && !isTyped("databaseUrl") ? { data: flags.data } : flags;
  return (await import("./key-from-data.js")).createPlatformKey(where, { role, ...request });
}

const create = apiCommand<CreateFlags>({
  usage: "create",
  description: "make a key, and print it this once",
  options: [
    new Option("--role <role>", "what it may do").choices([...TENANT_ROLES, ...PLATFORM_ROLES]),
    new Option("--name <name>", "what it is for"),
    new Option("--existing-key <key>", "register a key that its holder has already"),
    dataFlag(),
    databaseUrlFlag(),
  ],
  notes: `With --data or --database-url, or with no API key set, a platform key is made from
the data alone, also while the server runs. Its role is then operator by default.`,
  examples: [
    "waybill keys create --tenant acme --role admin --name 'Acme IT'",
    "waybill keys create --role reporter --name 'OCR workers'",
    "waybill keys create --role operator --data ./waybill-data   # if the key is lost",
  ],
  async run(session, flags, _args, command) {
    const made = await createKey(session, flags, command);
    await session.output.result(made, made.key);
    session.output.note(`The ${made.role} key ${made.id} is shown only this once.`);
  },
});

const list = apiCommand<ListFlags & { platform?: boolean }>({
  usage: "list",
  description: "list a tenant's keys, or without a tenant the platform's",
  options: [platformFlag(), ...listFlags()],
  examples: ["waybill keys list --tenant acme", "waybill keys list --platform"],
  async run(session, flags) {
    const { keys, platformKeys } = session.waybill;
    const tenant = flags.platform ? null : await session.optionalTenant();
    const found = tenant ? keys.list(tenant, pageFor(flags)) : platformKeys.list(pageFor(flags));
    await session.output.list(found, { columns: COLUMNS, noun: "keys" }, flags.limit);
  },
});

const revoke = apiCommand<{ platform?: boolean }>({
  usage: "revoke <id>",
  aliases: ["delete"],
  description: "revoke a tenant's key, or without a tenant one of the platform's",
  options: [platformFlag()],
  examples: ["waybill keys revoke KEY_ID --tenant acme"],
  async run(session, flags, [id]) {
    const { keys, platformKeys } = session.waybill;
    const tenant = flags.platform ? null : await session.optionalTenant();
    await (tenant ? keys.delete(tenant, id) : platformKeys.delete(id));
    await session.output.result({ id, deleted: true }, `Revoked the key ${id}.`);
  },
});

export function keysCommand(): Command {
  return commandGroup(
    "keys",
    [create, list, revoke],
    ["waybill keys create --tenant acme --role admin", "waybill keys list --tenant acme"],
  );
}
