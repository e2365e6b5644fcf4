#!/usr/bin/env node
import { Command } from "commander";
import { Refusal } from "../base/refusal.js";
import { SetupError } from "../base/setup-error.js";
import { VERSION } from "../base/version.js";
import { consoleLinkCommand } from "./console-link.js";
import { demoCommand } from "./demo.js";
import { dropEmptyVariables } from "./flags.js";
import { keysCommand } from "./keys.js";
import { migrateCommand } from "./migrate.js";
import { serveCommand } from "./serve.js";

dropEmptyVariables();

// Each command imports what it needs only when it runs, so that `--help` is quick.
const program = new Command("waybill")
  .description("A self-hosted webhook service for document-processing platforms.")
  .version(VERSION)
  .addCommand(serveCommand())
  .addCommand(consoleLinkCommand())
  .addCommand(migrateCommand())
  .addCommand(demoCommand())
  .addCommand(keysCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof SetupError || error instanceof Refusal)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(1);
}
