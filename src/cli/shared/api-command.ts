import { Command, InvalidArgumentError, Option } from "commander";
import { flag, parseBaseUrl, parseText, withExamples, withScheme } from "../flags.js";
import type { Session, SharedFlags } from "./session.js";

const CONNECTION = "Connection:";
const DEFAULT_ROWS = 50;
const LARGEST_PAGE = 100;

export interface ApiCommand<Flags> {
  /** Its name and arguments, such as `get <id>`. */
  usage: string;
  aliases?: string[];
  /** A command at the top has its own in the list of commands. */
  description?: string;
  options?: Option[];
  /** Shown in `--help`, above the examples. */
  notes?: string;
  examples: [string, ...string[]];
  run(
    session: Session,
    flags: Flags & SharedFlags,
    args: [string, ...string[]],
    command: Command,
  ): Promise<void>;
}

export function jsonFlag(): Option {
  return new Option("--json", "print JSON, for a script");
}

/** A command that calls the API, with the flags that all of them have. */
export function apiCommand<Flags = object>(definition: ApiCommand<Flags>): Command {
  const { usage, aliases = [], description = "", options = [], notes, examples } = definition;
  const [name, ...parameters] = usage.split(" ");
  const command = new Command(name).aliases(aliases).description(description);
  for (const parameter of parameters) command.argument(parameter);
  for (const option of [
    ...options,
    jsonFlag(),
    flag("--url <url>", "where Waybill is")
      .default("http://127.0.0.1:8420")
      .argParser((text) => parseBaseUrl(withScheme(text)))
      .helpGroup(CONNECTION),
    flag("--key <key>", "an API key; by default, WAYBILL_OPERATOR_KEY").helpGroup(CONNECTION),
    flag("--tenant <id>", "the tenant; by default, the key's own")
      .argParser(parseText)
      .helpGroup(CONNECTION),
  ]) {
    command.addOption(option);
  }
  return withExamples(command, examples, notes).action(async () => {
    const { Session } = await import("./session.js");
    const flags = command.opts<Flags & SharedFlags>();
    await definition.run(new Session(flags), flags, command.args as [string], command);
  });
}

/** A command made of others. */
export function commandGroup(name: string, commands: Command[], examples: string[]): Command {
  const group = new Command(name);
  for (const command of commands) group.addCommand(command);
  return withExamples(group, examples);
}

export interface ListFlags {
  limit: number;
  all?: boolean;
}

export function listFlags(): Option[] {
  const parseCount = (text: string): number => {
    if (/^\s*[1-9]\d*\s*$/.test(text)) return Number(text);
    throw new InvalidArgumentError("It must be a whole number from 1.");
  };
  return [
    new Option("--limit <count>", "show at most this many")
      .default(DEFAULT_ROWS)
      .argParser(parseCount),
    new Option("--all", "show all of them").implies({ limit: Number.POSITIVE_INFINITY }),
  ];
}

/** One more than is shown tells whether there are more. */
export function pageFor({ limit }: ListFlags): { limit: number } {
  return { limit: Math.min(limit + 1, LARGEST_PAGE) };
}
