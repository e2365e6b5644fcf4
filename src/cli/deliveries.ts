import { type Command, Option } from "commander";
import type { Attempt, Delivery } from "../client/index.js";
import { DELIVERY_STATUSES } from "../store/deliveries.js";
import { redeliverCommand } from "./redeliver.js";
import {
  apiCommand,
  commandGroup,
  type ListFlags,
  listFlags,
  pageFor,
} from "./shared/api-command.js";
import { describeAttempt } from "./shared/outcome.js";
import type { Columns } from "./shared/output.js";
import { type PeriodFlags, periodFlags, shortTime } from "./shared/times.js";

interface Filters extends PeriodFlags, ListFlags {
  status?: Delivery["status"];
  endpoint?: string;
  event?: string;
  eventType?: string;
  search?: string;
}

const COLUMNS: Columns<Delivery> = {
  ID: (delivery) => delivery.id,
  CREATED: (delivery) => shortTime(delivery.created_at),
  TYPE: (delivery) => delivery.event_type,
  STATUS: (delivery) => delivery.status,
  ATTEMPTS: (delivery) => delivery.attempt_count,
  CODE: (delivery) => delivery.last_status_code,
  ENDPOINT: (delivery) => delivery.endpoint_id,
};

const ATTEMPT_COLUMNS: Columns<Attempt> = {
  ATTEMPT: (attempt) => attempt.number,
  STARTED: (attempt) => shortTime(attempt.started_at),
  RESULT: describeAttempt,
};

const list = apiCommand<Filters>({
  usage: "list",
  description: "list or search a tenant's deliveries, newest first",
  options: [
    new Option("--status <status>", "only those in this state").choices(DELIVERY_STATUSES),
    new Option("--endpoint <id>", "only those to this endpoint"),
    new Option("--event <id>", "only those of this event"),
    new Option("--event-type <type>", "only those of this type"),
    new Option("--search <text>", "only those with this text in an id, payload, answer or error"),
    ...periodFlags(),
    ...listFlags(),
  ],
  examples: [
    "waybill deliveries list --status failed --since 2h",
    "waybill deliveries list --search INV-1042 --json",
  ],
  async run(session, flags) {
    const deliveries = session.waybill.deliveries.list(await session.tenant(), {
      status: flags.status,
      endpoint_id: flags.endpoint,
      event_id: flags.event,
      event_type: flags.eventType,
      q: flags.search,
      since: flags.since,
      until: flags.until,
      ...pageFor(flags),
    });
    await session.output.list(deliveries, { columns: COLUMNS, noun: "deliveries" }, flags.limit);
  },
});

const get = apiCommand<{ body?: boolean }>({
  usage: "get <id>",
  aliases: ["show"],
  description: "show a delivery, with its attempts and its request's body",
  options: [new Option("--body", "print only the request's body").conflicts("json")],
  examples: ["waybill deliveries get DELIVERY_ID", "waybill deliveries get DELIVERY_ID --body"],
  async run(session, flags, [id]) {
    const { waybill, output } = session;
    const delivery = await waybill.deliveries.get(await session.tenant(), id);
    const { attempts, request_body: body, ...summary } = delivery;
    if (flags.body) return output.exact(body, "");
    if (output.isJson) return output.record(delivery);
    await output.record(summary);
    await output.text("");
    await output.list(attempts, { columns: ATTEMPT_COLUMNS, noun: "attempts yet" });
    await output.text(`\n${body}`);
  },
});

export function deliveriesCommand(): Command {
  const redeliver = redeliverCommand().description("the same as waybill redeliver");
  return commandGroup(
    "deliveries",
    [list, get, redeliver],
    ["waybill deliveries list --status failed --since 2h", "waybill deliveries get DELIVERY_ID"],
  );
}
