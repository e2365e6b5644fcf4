import { Command } from "commander";
import { flag, parseText } from "./flags.js";

const HELP = `
Stop the server first. The folder is only read, and an interrupted move can be run again.

Examples:
  waybill migrate --from ./waybill-data --to postgres://waybill:PASSWORD@db.example.com/platform`;

export function migrateCommand(): Command {
  return new Command("migrate")
    .addOption(flag("--from <dir>", "the data folder").makeOptionMandatory().argParser(parseText))
    .addOption(flag("--to <url>", "the PostgreSQL database").makeOptionMandatory())
    .addHelpText("after", HELP)
    .action(async (flags) => (await import("./run-migrate.js")).runMigrate(flags));
}
