import { type Command, Option } from "commander";
import type { Endpoint } from "../client/index.js";
import { create, disable, enable, remove, update } from "./endpoints/editing.js";
import { clearSecret, rotateSecret } from "./endpoints/secrets.js";
import { listProfiles } from "./profiles.js";
import { recoverCommand } from "./recover.js";
import { apiCommand, commandGroup } from "./shared/api-command.js";
import { sendTest } from "./shared/outcome.js";
import type { Columns } from "./shared/output.js";
import { shortened } from "./shared/terminal-text.js";

function stateOf({ enabled, disabled_reason, circuit, failing_since }: Endpoint): string {
  if (!enabled) return `disabled (${disabled_reason})`;
  if (circuit !== "closed") return `enabled (circuit ${circuit})`;
  return failing_since ? "enabled (failing)" : "enabled";
}

const COLUMNS: Columns<Endpoint> = {
  ID: (endpoint) => endpoint.id,
  NAME: (endpoint) => shortened(endpoint.name ?? "", 40),
  PROFILE: (endpoint) => endpoint.profile,
  STATE: stateOf,
  EVENTS: (endpoint) => shortened(endpoint.event_types.join(","), 40),
  URL: (endpoint) => endpoint.url ?? "(pull)",
};

const list = apiCommand({
  usage: "list",
  description: "list a tenant's endpoints, newest first",
  examples: ["waybill endpoints list --tenant acme"],
  async run(session) {
    const endpoints = session.waybill.endpoints.list(await session.tenant(), { limit: 100 });
    await session.output.list(endpoints, { columns: COLUMNS, noun: "endpoints" });
  },
});

const get = apiCommand({
  usage: "get <id>",
  aliases: ["show"],
  description: "show an endpoint",
  examples: ["waybill endpoints get ENDPOINT_ID"],
  async run(session, _flags, [id]) {
    await session.output.record(await session.waybill.endpoints.get(await session.tenant(), id));
  },
});

const test = apiCommand<{ eventType?: string }>({
  usage: "test <id>",
  description: "send a test event, and show the receiver's answer",
  options: [new Option("--event-type <type>", "send this type's example from the catalogue")],
  examples: ["waybill endpoints test ENDPOINT_ID"],
  run: async (session, flags, [id]) =>
    sendTest(session, await session.tenant(), id, flags.eventType),
});

export function endpointsCommand(): Command {
  const recover = recoverCommand().description("the same as waybill recover");
  return commandGroup(
    "endpoints",
    [
      create,
      list,
      get,
      update,
      enable,
      disable,
      remove,
      rotateSecret,
      clearSecret,
      test,
      recover,
      listProfiles("endpoints", "profiles"),
    ],
    [
      "waybill endpoints create https://example.com/hooks --tenant acme",
      "waybill endpoints test ENDPOINT_ID --tenant acme",
    ],
  );
}
