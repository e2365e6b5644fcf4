import { Command } from "commander";

export function demoCommand(): Command {
  return new Command("demo")
    .description("watch Waybill work, on a throwaway server, in a few seconds")
    .option("--open", "keep running with lifelike data, and print a link to the console")
    .action(async (flags) => (await import("../demo/run.js")).runDemo(flags));
}
