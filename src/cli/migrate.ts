import { Command } from "commander";
import { flag, parseText, withExamples } from "./flags.js";

const NOTES =
  "Stop the server first. The folder is only read, and an interrupted move can be run again.";

export function migrateCommand(): Command {
  const examples = [
    "waybill migrate --from ./waybill-data --to postgres://waybill:PASSWORD@db.example.com/platform",
  ];
  return withExamples(new Command("migrate"), examples, NOTES)
    .addOption(flag("--from <dir>", "the data folder").makeOptionMandatory().argParser(parseText))
    .addOption(flag("--to <url>", "the PostgreSQL database").makeOptionMandatory())
    .action(async (flags) => (await import("./run-migrate.js")).runMigrate(flags));
}
