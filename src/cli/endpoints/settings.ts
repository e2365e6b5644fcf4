import { InvalidArgumentError, Option } from "commander";
import type { Endpoint, EndpointPatch } from "../../client/index.js";
import { collectHeaders, collectList, type Header } from "../flags.js";
import { parseSeconds } from "../shared/times.js";

type Filters = Endpoint["filters"];
/** The endpoint as it is, with the changes of the earlier flags. */
type Current = Pick<EndpointPatch, "headers" | "filters">;

interface Setting {
  option(): Option;
  apply(value: never, current: Current): EndpointPatch;
}

function setting<Value>(
  usage: string,
  description: string,
  parse: (text: string, earlier?: Value) => Value,
  apply: (value: Value, current: Current) => EndpointPatch,
): Setting {
  return { option: () => new Option(usage, description).argParser(parse), apply };
}

const listOrEmpty = (text: string, earlier?: string[]): string[] =>
  text.trim() === "" ? [] : collectList(text, earlier);

function parseSchedule(text: string): number[] | "default" {
  if (text === "default") return text;
  if (text === "none") return [];
  return text
    .trim()
    .split(/\s*,\s*|\s+(?=\d)/)
    .map(parseSeconds);
}

function parseLimit(text: string): number | "none" {
  if (text.trim() === "none") return "none";
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0, or none.");
}

function parseSwitch(text: string): boolean {
  if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
  throw new InvalidArgumentError("It must be true or false.");
}

function without({ headers = {} }: Current, names: string[]): Record<string, string> {
  const dropped = new Set(names.map((name) => name.toLowerCase()));
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !dropped.has(name.toLowerCase())),
  );
}

/** What both `create` and `update` can set. A new setting needs only an entry here. */
const SETTINGS: Setting[] = [
  setting("--name <name>", 'its name; "" clears it', String, (name: string) => ({
    name: name || null,
  })),
  setting<string[]>(
    "--event-types <types>",
    "the types or patterns that it gets, such as 'task.*,credit.exhausted'",
    collectList,
    (types) => ({ event_types: types }),
  ),
  setting<string[]>(
    "--ingest-sources <sources>",
    'only tasks from upload or email; "" means all',
    listOrEmpty,
    (sources, { filters }) => ({
      filters: { ...filters, ingest_sources: sources as Filters["ingest_sources"] },
    }),
  ),
  setting<string[]>(
    "--template-groups <ids>",
    'only documents in these groups; "" means all',
    listOrEmpty,
    (groups, { filters }) => ({ filters: { ...filters, template_group_ids: groups } }),
  ),
  setting<string[]>(
    "--remove-header <name>",
    "stop sending this header; repeatable",
    collectList,
    (names, current) => ({ headers: without(current, names) }),
  ),
  // The other headers go back as masks, which the server takes as "unchanged".
  setting<Header[]>(
    "--header <header>",
    'send this "Name: value" with every request; repeatable',
    collectHeaders,
    (added, current) => ({
      headers: {
        ...without(
          current,
          added.map(([name]) => name),
        ),
        ...Object.fromEntries(added),
      },
    }),
  ),
  setting(
    "--retry-schedule <waits>",
    "the waits between attempts, such as 5s,5m,2h; or none, or default",
    parseSchedule,
    (waits) => ({ retry_schedule: waits === "default" ? null : waits }),
  ),
  setting(
    "--timeout <time>",
    "an attempt's deadline, such as 10s; or default",
    (text) => (text === "default" ? text : parseSeconds(text)),
    (seconds) => ({ timeout_seconds: seconds === "default" ? null : seconds }),
  ),
  setting("--max-in-flight <count>", "the most open requests; or none", parseLimit, (count) => ({
    max_in_flight: count === "none" ? null : count,
  })),
  setting("--rate-limit <rate>", "the most requests a second; or none", parseLimit, (rate) => ({
    rate_limit: rate === "none" ? null : rate,
  })),
  setting(
    "--ordered [true|false]",
    "deliver each resource's events in the order accepted",
    parseSwitch,
    (ordered) => ({ ordered }),
  ),
];

export function settingFlags(): Option[] {
  return SETTINGS.map((it) => it.option());
}

/** The members that the given flags set. */
export function settingsFrom(flags: object, current: Current = {}): EndpointPatch {
  const patch: EndpointPatch = {};
  for (const { option, apply } of SETTINGS) {
    const value = (flags as Record<string, never>)[option().attributeName()];
    if (value !== undefined) Object.assign(patch, apply(value, { ...current, ...patch }));
  }
  return patch;
}
