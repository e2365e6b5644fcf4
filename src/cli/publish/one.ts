import { Refusal } from "../../base/refusal.js";
import { SetupError } from "../../base/setup-error.js";
import { WaybillError } from "../../client/error.js";
import { newIdempotencyKey } from "../../client/idempotency.js";
import type { PublishFlags } from "../publish.js";
import { Interrupted } from "../shared/failure.js";
import { nameOf, readWhole, STANDARD_INPUT } from "../shared/input.js";
import type { Session } from "../shared/session.js";
import { counted } from "../shared/terminal-text.js";
import { checkedEvent, parseAt } from "./check.js";

async function readData(given: string): Promise<unknown> {
  const file = given === STANDARD_INPUT || given.startsWith("@") ? given.replace(/^@/, "") : null;
  const bytes = file === null ? Buffer.from(given) : await readWhole(file, 5);
  try {
    return parseAt(bytes, "raw");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const hint = file === null ? " Put JSON in single quotes, or name a file as @FILE." : "";
    throw new SetupError(`${file === null ? "--data" : nameOf(file)}: ${error.message}${hint}`);
  }
}

export async function publishOne(
  session: Session,
  type: string,
  given: string,
  { resource, idempotencyKey = newIdempotencyKey(), dryRun }: PublishFlags,
): Promise<void> {
  const data = await readData(given);
  const tenant = await session.tenant();
  const event = checkedEvent({
    tenant,
    type,
    data,
    resource_id: resource,
    idempotency_key: idempotencyKey,
  });
  if (dryRun) return session.output.result({ events: 1 }, "The event is valid. Nothing was sent.");

  const body = { type, data: event.data.bytes.toString(), resource_id: resource };
  const accepted = await session.waybill.events
    .publish(tenant, body, { idempotencyKey })
    .catch((cause: unknown) => {
      if (!(cause instanceof WaybillError && cause.isTransient)) throw cause;
      const remedy = `To try again with no risk of a second event, add --idempotency-key ${idempotencyKey}`;
      throw new Interrupted(remedy, { cause });
    });
  const reach = counted(accepted.deliveries, "endpoint");
  await session.output.result(accepted, `Published ${type} as ${accepted.id}, for ${reach}.`);
}
