import { Command, Option } from "commander";
import { PLATFORM_ROLES, type PlatformRole } from "../tenants/roles.js";
import { databaseUrlFlag, dataFlag } from "./flags.js";

async function createFromData(flags: {
  data: string;
  databaseUrl?: string;
  role: PlatformRole;
  name?: string;
}): Promise<void> {
  const { createPlatformKey } = await import("./key-from-data.js");
  console.log(await createPlatformKey(flags, flags));
}

export function keysCommand(): Command {
  const create = new Command("create")
    .description("make a platform key from the data alone, also while the server runs")
    .addOption(new Option("--role <role>").choices(PLATFORM_ROLES).default("operator"))
    .option("--name <name>", "what the key is for")
    .addOption(dataFlag())
    .addOption(databaseUrlFlag())
    .action(createFromData);
  return new Command("keys").description("manage keys").addCommand(create);
}
