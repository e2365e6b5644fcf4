import { Command } from "commander";
import { withExamples } from "./flags.js";

export function demoCommand(): Command {
  return withExamples(new Command("demo"), ["waybill demo", "waybill demo --open"])
    .option("--open", "keep running with lifelike data, and print a link to the console")
    .action(async (flags) => (await import("../demo/run.js")).runDemo(flags));
}
