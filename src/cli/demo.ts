import { Command } from "commander";

export function demoCommand(): Command {
  return new Command("demo")
    .description("watch Waybill work, on a throwaway server, in a few seconds")
    .action(async () => (await import("../demo/run.js")).runDemo());
}
