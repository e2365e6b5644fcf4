import { type Command, Option } from "commander";
import type { EventType } from "../client/index.js";
import { apiCommand, commandGroup } from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";

const COLUMNS: Columns<EventType> = {
  TYPE: (type) => type.name,
  "BUILT IN": (type) => type.built_in,
  DESCRIPTION: (type) => type.description,
};

export function listEventTypes(group: string, usage: string): Command {
  return apiCommand({
    usage,
    description: "list the catalogue; --json adds each type's schema and example",
    examples: [`waybill ${group} ${usage}`],
    run: ({ waybill, output }) =>
      output.list(waybill.eventTypes.list(), { columns: COLUMNS, noun: "event types" }),
  });
}

const get = apiCommand({
  usage: "get <name>",
  aliases: ["show"],
  description: "show a type, with its schema and example",
  examples: ["waybill event-types get invoice.paid"],
  async run({ waybill, output }, _flags, [name]) {
    const type = await waybill.eventTypes.get(name);
    await output.result(type, JSON.stringify(type, null, 2));
  },
});

const put = apiCommand<{ description: string; example: string; schema?: string }>({
  usage: "put <name>",
  description: "add a type of the platform's own, or replace it whole",
  options: [
    new Option("--description <text>", "when the event happens").makeOptionMandatory(),
    new Option("--example <json>", "an event's data, or @FILE").makeOptionMandatory(),
    new Option("--schema <json>", "a JSON Schema that publishes must pass, or @FILE"),
  ],
  examples: [
    `waybill event-types put invoice.paid --description "An invoice was paid." --example '{"total": 12.50}' --schema @invoice.json`,
  ],
  async run({ waybill, output }, { description, example, schema }, [name]) {
    const { readObjectText } = await import("./shared/json-flag.js");
    const type = await waybill.eventTypes.put(name, {
      description,
      example: await readObjectText("--example", example),
      schema: schema === undefined ? null : await readObjectText("--schema", schema),
    });
    await output.result(type, `Saved ${name}, ${type.schema ? "with its" : "with no"} schema.`);
  },
});

const remove = apiCommand({
  usage: "delete <name>",
  description: "delete a type of the platform's own; its events stay",
  examples: ["waybill event-types delete invoice.paid"],
  async run({ waybill, output }, _flags, [name]) {
    await waybill.eventTypes.delete(name);
    await output.result({ name, deleted: true }, `Deleted the event type ${name}.`);
  },
});

export function eventTypesCommand(): Command {
  return commandGroup(
    "event-types",
    [listEventTypes("event-types", "list"), get, put, remove],
    ["waybill event-types list", "waybill event-types get invoice.paid"],
  );
}
