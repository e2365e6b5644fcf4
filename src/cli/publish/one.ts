import { RESERVED_TYPES } from "../../catalogue/reserved.js";
import { WaybillError } from "../../client/error.js";
import { newIdempotencyKey } from "../../client/idempotency.js";
import type { PublishFlags } from "../publish.js";
import { Interrupted } from "../shared/failure.js";
import { readJsonFlag } from "../shared/json-flag.js";
import type { Session } from "../shared/session.js";
import { counted } from "../shared/terminal-text.js";
import { checkedEvent } from "./check.js";
import { TypeRules } from "./type-rules.js";

export async function publishOne(
  session: Session,
  type: string,
  given: string,
  { resource, idempotencyKey = newIdempotencyKey(), dryRun }: PublishFlags,
): Promise<void> {
  const data = await readJsonFlag("--data", given);
  const tenant = await session.tenant();
  const event = checkedEvent({
    tenant,
    type,
    data,
    resource_id: resource,
    idempotency_key: idempotencyKey,
  });
  if (dryRun || RESERVED_TYPES.has(type)) (await TypeRules.fetch(session, dryRun)).check(event);
  if (dryRun) return session.output.result({ events: 1 }, "The event is valid. Nothing was sent.");

  const body = { type, data: event.data.bytes.toString(), resource_id: resource };
  let isRepeat = false;
  const onRepeated = (): void => {
    isRepeat = true;
  };
  const accepted = await session.waybill.events
    .publish(tenant, body, { idempotencyKey, onRepeated })
    .catch((cause: unknown) => {
      if (!(cause instanceof WaybillError && cause.isTransient)) throw cause;
      const remedy = `To try again with no risk of a second event, add --idempotency-key ${idempotencyKey}`;
      throw new Interrupted(remedy, { cause });
    });
  const reach = counted(accepted.deliveries, "endpoint");
  const words = isRepeat
    ? `${type} had been published under this key before, as ${accepted.id}, and was not repeated.`
    : `Published ${type} as ${accepted.id}, for ${reach}.`;
  await session.output.result(accepted, words);
}
