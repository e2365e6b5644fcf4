import { Command, Option } from "commander";
import { parseBaseUrl, withExamples } from "./flags.js";
import { serveFlags } from "./serve.js";
import { jsonFlag } from "./shared/api-command.js";

const NOTES = `Give it the server's flags and variables. It changes nothing and sends no mail.
It exits with 1 if a check has failed, and with 0 if there are only warnings.`;

export function doctorCommand(): Command {
  const command = new Command("doctor")
    .addOption(
      new Option("--time-url <url>", "a site to compare the clock with").argParser(parseBaseUrl),
    )
    .addOption(jsonFlag())
    .action(async (flags) => (await import("./run-doctor.js")).runDoctor(flags));
  for (const option of serveFlags()) command.addOption(option.helpGroup("As for waybill serve:"));
  const examples = [
    "waybill doctor --data ./waybill-data",
    "waybill doctor --public-url https://hooks.example.com --time-url https://example.com",
  ];
  return withExamples(command, examples, NOTES);
}
