import { type Command, Option } from "commander";
import { WaybillError } from "../client/error.js";
import type { Delivery } from "../client/index.js";
import { apiCommand } from "./shared/api-command.js";
import { EXIT_FAILED, Interrupted } from "./shared/failure.js";
import { describeOutcome, firstOutcome } from "./shared/outcome.js";

export function redeliverCommand(): Command {
  return apiCommand<{ wait?: boolean }>({
    usage: "redeliver <delivery-ids...>",
    options: [new Option("--wait", "wait for each first attempt, and fail unless it succeeds")],
    notes: "With --json, each new delivery is one line.",
    examples: ["waybill redeliver DELIVERY_ID --wait", "waybill redeliver DELIVERY_ID OTHER_ID"],
    async run(session, { wait }, ids) {
      const { waybill, output } = session;
      const tenant = await session.tenant();
      for (const id of new Set(ids)) {
        let delivery: Delivery;
        try {
          delivery = await waybill.deliveries.redeliver(tenant, id);
        } catch (cause) {
          const isItsOwn =
            cause instanceof WaybillError && !cause.isTransient && cause.status !== 401;
          if (!isItsOwn) throw new Interrupted(`It stopped at ${id}.`, { cause });
          output.note(`error: ${id}: ${cause.message}`);
          process.exitCode = EXIT_FAILED;
          continue;
        }
        const outcome = wait ? await firstOutcome(session, tenant, delivery.id) : undefined;
        const words = outcome ? describeOutcome(outcome) : `Queued ${id} again, as ${delivery.id}.`;
        await output.result(outcome ?? delivery, words);
      }
    },
  });
}
