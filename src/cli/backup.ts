import { Command } from "commander";
import { dataFlag, parseText, withExamples } from "./flags.js";

const NOTES = `The master key is not in a backup. Keep a copy of it apart: the restored data needs it.
This is for SQLite. For PostgreSQL, use pg_dump and pg_restore.`;

export function backupCommand(): Command {
  const command: Command = new Command("backup")
    .argument("<file>", "a new file, or an earlier backup to replace", parseText)
    .addOption(dataFlag())
    .action(async (file, { data }) => {
      const isFolderNamed = command.getOptionValueSource("data") === "cli";
      await (await import("./run-backup.js")).runBackup(file, data, isFolderNamed);
    });
  return withExamples(command, ["waybill backup waybill.backup --data ./waybill-data"], NOTES);
}

export function restoreCommand(): Command {
  const command = new Command("restore")
    .argument("<file>", "a file that waybill backup wrote", parseText)
    .addOption(dataFlag())
    .action(async (file, { data }) => (await import("./run-backup.js")).runRestore(file, data));
  return withExamples(command, ["waybill restore waybill.backup --data ./restored"], NOTES);
}
