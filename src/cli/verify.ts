import { Command, Option } from "commander";
import { collectHeaders, flag, type Header, withExamples } from "./flags.js";
import { jsonFlag } from "./shared/api-command.js";
import { momentFlag } from "./shared/times.js";

export interface VerifyFlags {
  secret: string;
  profile?: string;
  headers?: string;
  header?: Header[];
  at?: string;
  json?: boolean;
}

const NOTES = `The file, or - for standard input, holds a raw HTTP request, a curl command, a HAR
file, or JSON with "headers" and "body", such as a line of waybill listen --json.
With --headers or --header, it is the body alone. No server is needed. The exit
code is 0 only if a receiver would accept the request.`;

export function verifyCommand(): Command {
  const examples = [
    "waybill verify request.txt --secret whsec_...",
    "waybill verify request.json --profile suparse --at 2027-01-31T09:30:00Z",
    "waybill verify body.json --headers headers.txt",
  ];
  return withExamples(new Command("verify"), examples, NOTES)
    .argument("<file>")
    .addOption(flag("--secret <secret>", "the endpoint's secret").makeOptionMandatory())
    .option(
      "--profile <name-or-file>",
      "the profile that the receiver expects (default: by the headers)",
    )
    .option("--headers <file>", "a file with the headers")
    .addOption(
      new Option("--header <header>", 'one "Name: value"; repeatable').argParser(collectHeaders),
    )
    .addOption(momentFlag("--at <when>", "when it arrived, if not now"))
    .addOption(jsonFlag())
    .action(async (file, flags) => (await import("./verify/run.js")).runVerify(file, flags));
}
