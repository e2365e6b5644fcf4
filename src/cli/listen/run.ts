import { SetupError } from "../../base/setup-error.js";
import { type Endpoint, WaybillError } from "../../client/index.js";
import type { SendResult } from "../../egress/outcome.js";
import type { ListenFlags } from "../listen.js";
import { Interrupted } from "../shared/failure.js";
import type { Session } from "../shared/session.js";
import { counted } from "../shared/terminal-text.js";
import { Forwarder } from "./forwarder.js";
import { findListeners, OWN_LISTENER } from "./listeners.js";
import { profileName } from "./profile.js";
import { Relay } from "./relay.js";

const ONLY_SHOWN: SendResult = {
  outcome: "succeeded",
  statusCode: 204,
  errorMessage: null,
  responseBody: null,
  retryAfter: null,
};

/** A terminal's Ctrl-C can arrive twice under npm, so a repeated signal changes nothing. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => controller.abort());
  return controller.signal;
}

async function removeEndpoint({ waybill }: Session, tenant: string, id: string): Promise<void> {
  try {
    await waybill.endpoints.delete(tenant, id, { timeoutMs: 10_000 });
  } catch (cause) {
    if (cause instanceof WaybillError && cause.status === 404) return;
    const remedy = `The endpoint ${id} is still there. The next waybill listen on this machine removes it.`;
    throw new Interrupted(remedy, { cause });
  }
}

async function createEndpoint(
  session: Session,
  tenant: string,
  flags: ListenFlags,
): Promise<Endpoint & { secret?: string | null }> {
  const { abandoned } = await findListeners(session.waybill, tenant);
  for (const { id } of abandoned) await removeEndpoint(session, tenant, id);
  return session.waybill.endpoints.put(tenant, OWN_LISTENER.id, {
    url: null,
    name: OWN_LISTENER.name,
    profile: flags.profile && (await profileName(session, flags.profile)),
    event_types: flags.eventTypes ?? ["*"],
    secret: flags.secret,
  });
}

async function existingEndpoint(
  { waybill }: Session,
  tenant: string,
  id: string,
  flags: ListenFlags,
): Promise<Endpoint> {
  if (flags.forwardTo === undefined) {
    throw new SetupError("--endpoint needs --forward-to: its events would count as delivered.");
  }
  const endpoint = await waybill.endpoints.get(tenant, id);
  if (endpoint.url === null) return endpoint;
  throw new SetupError(
    `The endpoint ${id} has a URL. Make a pull endpoint with: waybill endpoints create --pull`,
  );
}

function greet(
  { output }: Session,
  tenant: string,
  endpoint: Endpoint & { secret?: string | null },
  flags: ListenFlags,
): Promise<void> {
  const { id, profile, event_types: types } = endpoint;
  // A secret that was given is known already, and need not end up in a log.
  const secret = flags.secret === undefined ? endpoint.secret : undefined;
  const lines = [
    `Listening for ${types.join(", ")} of ${tenant}, as the endpoint ${id} with the ${profile} profile.`,
    flags.forwardTo
      ? `Forwarding to ${flags.forwardTo}`
      : "Only showing events. Add --forward-to URL to pass them on.",
    ...(secret
      ? [`Your receiver's secret is ${secret}`, "Pass it as --secret to keep it next time."]
      : []),
    `Ready. Ctrl-C ends it. Try, in another terminal: waybill trigger task.completed --tenant ${tenant}${flags.endpoint ? ` --endpoint ${id}` : ""}`,
  ];
  return output.result({ ready: true, endpoint_id: id, profile, secret }, lines.join("\n"));
}

export async function runListen(session: Session, flags: ListenFlags): Promise<void> {
  const { output } = session;
  const forwarder = flags.forwardTo ? new Forwarder(flags.forwardTo, flags.header ?? []) : null;
  const tenant = await session.tenant();
  const stop = stopSignal();
  const isOwn = flags.endpoint === undefined;
  const endpoint = await (flags.endpoint === undefined
    ? createEndpoint(session, tenant, flags)
    : existingEndpoint(session, tenant, flags.endpoint, flags));
  const relay = new Relay({
    session,
    tenant,
    endpointId: endpoint.id,
    showsBody: flags.showBody ?? false,
    forward: async (request) => forwarder?.send(request) ?? ONLY_SHOWN,
  });
  try {
    await greet(session, tenant, endpoint, flags);
    await relay.run(stop);
  } finally {
    if (isOwn) {
      await removeEndpoint(session, tenant, endpoint.id);
      output.note(`Removed the endpoint ${endpoint.id}.`);
    } else if (relay.inFlight > 0) {
      output.note(`Waiting for ${counted(relay.inFlight, "answer")}.`);
      await relay.idle();
    }
  }
  // A receiver that is stopped at a breakpoint must not keep the command from ending.
  process.exit();
}
