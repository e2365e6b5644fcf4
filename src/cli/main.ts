#!/usr/bin/env node
import { Command } from "commander";
import { VERSION } from "../base/version.js";
import { COMMANDS } from "./commands.js";

const HELP = `
Examples:
  waybill serve
  export WAYBILL_KEY=... WAYBILL_TENANT=acme
  waybill tenants create acme
  waybill endpoints create https://example.com/hooks
  waybill publish invoice.paid --data '{"total": 12.50}'
  waybill listen --forward-to http://localhost:3000/hooks

Each command has examples of its own: waybill COMMAND --help`;

/** Lets the flags that many commands share stand before the command too. */
function withSharedFlagsLast(args: string[]): string[] {
  let end = 0;
  while (/^--(url|key|tenant|json)(=|$)/.test(args[end] ?? "")) {
    end += /^--json$|=/.test(args[end] ?? "") ? 1 : 2;
  }
  return [...args.slice(end), ...args.slice(0, end)];
}

// Compose files and shells often set a variable to nothing, to mean that it is not set.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith("WAYBILL_") && value?.trim() === "") delete process.env[name];
}

const args = withSharedFlagsLast(process.argv.slice(2));
const wanted = args[0] === "help" ? args[1] : args[0];
const program = new Command("waybill")
  .description("A self-hosted webhook service for document-processing platforms.")
  .version(VERSION)
  .enablePositionalOptions()
  .commandsGroup("Help:")
  .helpCommand(true)
  .addHelpText("after", HELP);

for (const [heading, entries] of Object.entries(COMMANDS)) {
  for (const { name, description, load } of entries) {
    const command = name === wanted ? await load() : new Command(name);
    program.addCommand(command.description(description).helpGroup(heading));
  }
}

try {
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  process.exit((await import("./shared/failure.js")).reportFailure(error));
}
