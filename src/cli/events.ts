import { type Command, Option } from "commander";
import type { Event, RejectedEvent } from "../client/index.js";
import { printBody } from "../client/raw-members.js";
import { listEventTypes } from "./event-types.js";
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

const REJECTED_COLUMNS: Columns<RejectedEvent> = {
  ID: (event) => event.id,
  CREATED: (event) => shortTime(event.created_at),
  TENANT: (event) => event.tenant,
  TYPE: (event) => event.type,
  REASON: (event) => shortened(event.error.message, 80),
};

/** With `data` as it was written, so that no number is rounded on its way to a script. */
function toJson({ raw_data: data, ...event }: Event | RejectedEvent): string {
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

const rejected = apiCommand<ListFlags & { type?: string }>({
  usage: "rejected",
  description: "list what the outbox took but had to refuse; --json adds the data",
  options: [new Option("--type <type>", "only those of this type"), ...listFlags()],
  examples: ["waybill events rejected --tenant acme"],
  run({ waybill, output }, flags) {
    const query = { tenant: flags.tenant, type: flags.type, ...pageFor(flags) };
    const view = { columns: REJECTED_COLUMNS, noun: "rejected events", toJson };
    return output.list(waybill.events.listRejected(query), view, flags.limit);
  },
});

export function eventsCommand(): Command {
  return commandGroup(
    "events",
    [list, get, listEventTypes("events", "types"), rejected],
    ["waybill events list --since 1d", "waybill events types"],
  );
}
