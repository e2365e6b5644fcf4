import { type Command, InvalidArgumentError, Option } from "commander";
import { collectHeaders, collectList, flag, type Header } from "./flags.js";
import { apiCommand } from "./shared/api-command.js";

export interface ListenFlags {
  forwardTo?: string;
  header?: Header[];
  profile?: string;
  eventTypes?: string[];
  secret?: string;
  endpoint?: string;
  showBody?: boolean;
}

/** Also takes `localhost:3000/hooks`, `:3000/hooks` and `3000`. */
function parseLocalUrl(given: string): string {
  const text = given.trim().replace(/^:?(\d{1,5})(?=\/|$)/, "localhost:$1");
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (url && /^https?:$/.test(url.protocol) && !text.startsWith("/")) return url.href;
  throw new InvalidArgumentError("It must be a URL such as http://localhost:3000/hooks.");
}

export function listenCommand(): Command {
  return apiCommand<ListenFlags>({
    usage: "listen",
    options: [
      flag("--forward-to <url>", "your receiver; without it, events are only shown").argParser(
        parseLocalUrl,
      ),
      new Option(
        "--header <header>",
        'add this "Name: value" to each request; repeatable',
      ).argParser(collectHeaders),
      new Option("--profile <name-or-file>", "the wire profile (default: standard)"),
      new Option("--event-types <types>", "the types or patterns to get (default: all)").argParser(
        collectList,
      ),
      flag("--secret <secret>", "sign with this secret, and do not generate one"),
      new Option("--endpoint <id>", "serve this pull endpoint, and leave it in place").conflicts([
        "profile",
        "eventTypes",
      ]),
      new Option("--show-body", "show each request's body too"),
    ],
    notes: `It makes a pull endpoint, prints its secret, and removes it when it ends. It needs
an admin's or the operator's key. With --json, each request is one line, which
waybill verify can read.`,
    examples: [
      "waybill listen --forward-to http://localhost:3000/hooks --tenant acme",
      "waybill listen --forward-to :3000/hooks --profile suparse --secret whsec_...",
      "waybill listen --forward-to http://erp.internal/hooks --endpoint ENDPOINT_ID",
    ],
    run: async (session, flags) => (await import("./listen/run.js")).runListen(session, flags),
  });
}
