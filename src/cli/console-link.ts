import { Command, Option } from "commander";
import { databaseUrlFlag, dataFlag, flag, parseBaseUrl, withExamples } from "./flags.js";

export function consoleLinkCommand(): Command {
  const role = new Option("--role <role>", "the role in that tenant (default: admin)");
  const examples = ["waybill console-link", "waybill console-link --tenant acme --role reader"];
  return withExamples(new Command("console-link"), examples)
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
