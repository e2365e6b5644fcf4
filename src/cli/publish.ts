import { type Command, Option } from "commander";
import { SetupError } from "../base/setup-error.js";
import { parseText } from "./flags.js";
import { apiCommand } from "./shared/api-command.js";

export interface PublishFlags {
  data?: string;
  file?: string;
  resource?: string;
  idempotencyKey?: string;
  dryRun?: boolean;
  tenant?: string;
}

const NOTES = `Each line of a file is {"type", "data"}, and may have "tenant", "resource_id" and
"idempotency_key". If a type is given here, each line is the data alone. Every line
is checked before anything is sent. Running the same file again repeats no event,
so that is how to go on after an interruption.`;

export function publishCommand(): Command {
  return apiCommand<PublishFlags>({
    usage: "publish [type]",
    options: [
      new Option(
        "--data <json>",
        "one event's data: a JSON object, @FILE, or - for standard input",
      ),
      new Option("--file <file>", "a JSON Lines file, or - for standard input").conflicts([
        "data",
        "resource",
      ]),
      new Option("--resource <id>", "what the one event is about"),
      new Option(
        "--idempotency-key <key>",
        "the event's key; for a file, what its lines' keys start with",
      ).argParser(parseText),
      new Option("--dry-run", "check the input, and send nothing"),
    ],
    notes: NOTES,
    examples: [
      `waybill publish invoice.paid --tenant acme --data '{"total": 12.50}'`,
      "waybill publish invoice.paid --data @invoice.json --idempotency-key INV-1042",
      "waybill publish --file events.jsonl",
      "./export-invoices | waybill publish invoice.paid --file -",
    ],
    async run(session, flags, [type]) {
      if (flags.file !== undefined) {
        return (await import("./publish/file.js")).publishFile(session, flags.file, type, flags);
      }
      if (type === undefined || flags.data === undefined) {
        throw new SetupError(
          "Give a type and --data for one event, as in `waybill publish invoice.paid --data '{}'`, or --file FILE for many.",
        );
      }
      return (await import("./publish/one.js")).publishOne(session, type, flags.data, flags);
    },
  });
}
