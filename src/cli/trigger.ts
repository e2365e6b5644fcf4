import { type Command, Option } from "commander";
import { SetupError } from "../base/setup-error.js";
import { findListeners } from "./listen/listeners.js";
import { apiCommand } from "./shared/api-command.js";
import { sendTest } from "./shared/outcome.js";
import type { Session } from "./shared/session.js";

/** The newest listener on this machine, or else the tenant's only one. */
async function chooseListener({ waybill }: Session, tenant: string): Promise<string> {
  const { here, elsewhere } = await findListeners(waybill, tenant);
  const chosen = here[0] ?? (elsewhere.length === 1 ? elsewhere[0] : undefined);
  if (chosen) return chosen.id;
  const others = elsewhere.map(({ id, name }) => `\n  ${id}  ${JSON.stringify(name)}`).join("");
  throw new SetupError(
    others
      ? `Several other machines are listening. Choose one with --endpoint:${others}`
      : `Nothing is listening for ${tenant}. Start \`waybill listen\` first, or name an endpoint with --endpoint.`,
  );
}

export function triggerCommand(): Command {
  return apiCommand<{ endpoint?: string }>({
    usage: "trigger <type>",
    options: [new Option("--endpoint <id>", "send it to this endpoint, and not to the listener")],
    notes: `The example comes from the catalogue (see waybill events types), in the endpoint's
profile, with "test": true in its data. No other endpoint gets it, and it is never
retried. The command fails unless the receiver answers with a 2xx.`,
    examples: [
      "waybill trigger task.completed --tenant acme",
      "waybill trigger document.approved --endpoint ENDPOINT_ID",
    ],
    async run(session, { endpoint }, [type]) {
      const tenant = await session.tenant();
      await sendTest(session, tenant, endpoint ?? (await chooseListener(session, tenant)), type);
    },
  });
}
