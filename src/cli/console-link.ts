import { Command, Option } from "commander";
import { databaseUrlFlag, dataFlag, flag, parseBaseUrl } from "./flags.js";

export function consoleLinkCommand(): Command {
  const role = new Option("--role <role>", "the role in that tenant (default: admin)");
  return new Command("console-link")
    .description("print a link that signs in to the console, from the data alone")
    .option("--tenant <id>", "sign in to this tenant, and not as the operator")
    .addOption(role.choices(["admin", "reader"]))
    .addOption(dataFlag())
    .addOption(databaseUrlFlag())
    .addOption(
      flag("--public-url <url>", "the link's base (default: the server's)").argParser(parseBaseUrl),
    )
    .action(async (flags) => {
      const { createConsoleLink } = await import("./link-from-data.js");
      console.log(await createConsoleLink(flags));
    });
}
