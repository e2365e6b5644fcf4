import { Command, type Option } from "commander";
import { DEFAULT_AUDIT_DAYS } from "../audit/retention.js";
import { DEFAULT_DISABLE_AFTER_DAYS } from "../health/verdict.js";
import { consoleFlags } from "./console-flags.js";
import {
  collectFiles,
  collectList,
  databaseUrlFlag,
  dataFlag,
  flag,
  parseBaseUrl,
  parseDays,
  parseDaysOrNever,
  parsePort,
  parseText,
  parseUrlTemplate,
} from "./flags.js";
import { networkFlags } from "./network-flags.js";

const HELP = `
Variables:
  WAYBILL_OPERATOR_KEY  the operator's key, of 32 characters or more; without it,
                        the first start makes one and prints it once
  WAYBILL_MASTER_KEY    32 bytes in Base64 that seal secrets; without it, one is
                        made and kept in the data folder; PostgreSQL requires it
  WAYBILL_NEW_MASTER_KEY  the key to rotate to; see waybill master-key

Examples:
  waybill serve
  waybill serve --host 0.0.0.0 --public-url https://hooks.example.com
  waybill serve --trust-destination 127.0.0.1   # to deliver to this machine`;

export function serveFlags(): Option[] {
  return [
    flag("--host <host>", "the address to listen on").default("127.0.0.1").argParser(parseText),
    flag("--port <port>", "the port to listen on").default(8420).argParser(parsePort),
    dataFlag(),
    databaseUrlFlag(),
    flag("--role <role>", "on PostgreSQL: api never delivers, and worker only delivers")
      .choices(["all", "api", "worker"])
      .default("all"),
    flag("--public-url <url>", "the base of every URL in a payload or link").argParser(
      parseBaseUrl,
    ),
    flag("--results-url <template>", "results_url in payloads, with {tenant} and {id}").argParser(
      parseUrlTemplate,
    ),
    flag("--download-url <template>", "download_url in payloads, with {tenant} and {id}").argParser(
      parseUrlTemplate,
    ),
    flag(
      "--trust-destination <[tenant@]host[:port]>",
      "a name, address or CIDR that deliveries may reach though it is private; repeatable",
    ).argParser(collectList),
    flag("--profile <file>", "a wire profile of the platform's own, as JSON; repeatable").argParser(
      collectFiles,
    ),
    ...networkFlags(),
    flag("--retention-days <days>", "how long an event is kept after its last delivery finished")
      .default(30)
      .argParser(parseDays),
    flag(
      "--results-retention-days <days>",
      "how long tasks, documents and PDFs are kept after their last change (default: for ever)",
    ).argParser(parseDays),
    flag("--audit-retention-days <days>", "how long the audit log is kept")
      .default(DEFAULT_AUDIT_DAYS)
      .argParser(parseDays),
    flag(
      "--disable-after-days <days>",
      "disable an endpoint that only fails for this long; or never",
    )
      .default(DEFAULT_DISABLE_AFTER_DAYS)
      .argParser(parseDaysOrNever),
    ...consoleFlags(),
    // No parser here: its refusal would print the URL, with the password.
    flag("--smtp-url <url>", "the mail server: smtp://HOST:PORT or smtps://USER:PASSWORD@HOST"),
    flag("--mail-from <address>", "the sender of notification mail"),
    flag("--log-level <level>", "the least that is logged")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
  ];
}

export function serveCommand(): Command {
  const command = new Command("serve").addHelpText("after", HELP);
  for (const option of serveFlags()) command.addOption(option);
  return command.action(async (flags) => (await import("./run-server.js")).runServer(flags));
}
