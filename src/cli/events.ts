import { type Command, Option } from "commander";
import type { Event, EventType } from "../client/index.js";
import { printBody } from "../client/raw-members.js";
import {
  apiCommand,
  commandGroup,
  type ListFlags,
  listFlags,
  pageFor,
} from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";
import { shortened } from "./shared/terminal-text.js";
import { type PeriodFlags, periodFlags, shortTime } from "./shared/times.js";

const COLUMNS: Columns<Event> = {
  ID: (event) => event.id,
  CREATED: (event) => shortTime(event.created_at),
  TYPE: (event) => event.type,
  RESOURCE: (event) => event.resource_id,
  DELIVERIES: (event) => event.deliveries,
  DATA: (event) => shortened(event.raw_data.slice(0, 1000).replace(/\s+/g, " "), 50),
};

const TYPE_COLUMNS: Columns<EventType> = {
  TYPE: (type) => type.name,
  DESCRIPTION: (type) => type.description,
};

/** With `data` as it was written, so that no number is rounded on its way to a script. */
function toJson({ raw_data: data, ...event }: Event): string {
  return printBody({ ...event, data }, { data: "raw" }) as string;
}

const list = apiCommand<ListFlags & PeriodFlags & { type?: string; resource?: string }>({
  usage: "list",
  description: "list a tenant's events, newest first",
  options: [
    new Option("--type <type>", "only those of this type"),
    new Option("--resource <id>", "only those about this resource"),
    ...periodFlags(),
    ...listFlags(),
  ],
  examples: ["waybill events list --type invoice.paid --since 1d"],
  async run(session, flags) {
    const { type, resource, since, until } = flags;
    const query = { type, resource_id: resource, since, until, ...pageFor(flags) };
    const events = session.waybill.events.list(await session.tenant(), query);
    await session.output.list(events, { columns: COLUMNS, noun: "events", toJson }, flags.limit);
  },
});

const get = apiCommand({
  usage: "get <id>",
  aliases: ["show"],
  description: "show an event, with its data as it was written",
  examples: ["waybill events get EVENT_ID"],
  async run(session, _flags, [id]) {
    const { waybill, output } = session;
    const event = await waybill.events.get(await session.tenant(), id);
    if (output.isJson) return output.exact(toJson(event));
    const { data: _parsed, raw_data: data, ...summary } = event;
    await output.record(summary);
    await output.text(`\n${data}`);
  },
});

const types = apiCommand({
  usage: "types",
  description: "list the catalogue; --json adds each type's schema and example",
  examples: ["waybill events types"],
  run: ({ waybill, output }) =>
    output.list(waybill.eventTypes.list(), { columns: TYPE_COLUMNS, noun: "event types" }),
});

export function eventsCommand(): Command {
  return commandGroup(
    "events",
    [list, get, types],
    ["waybill events list --since 1d", "waybill events types"],
  );
}
