import { type Command, Option } from "commander";
import { HOUR } from "../base/clock.js";
import { apiCommand } from "./shared/api-command.js";
import { counted } from "./shared/terminal-text.js";
import { periodFlags } from "./shared/times.js";

export function recoverCommand(): Command {
  const [since, until] = periodFlags();
  return apiCommand<{ since: string; until?: string; includeMissed?: boolean }>({
    usage: "recover <endpoint-id>",
    options: [
      since.makeOptionMandatory(),
      until,
      new Option("--include-missed", "also send what got no delivery, as while it was disabled"),
    ],
    notes: `It redelivers each event of the period that failed or was cancelled, and has no
successful or pending delivery. So it is safe to run again.`,
    examples: [
      "waybill recover ENDPOINT_ID --since 2h",
      "waybill recover ENDPOINT_ID --since 7d --include-missed",
      "waybill recover ENDPOINT_ID --since 2027-01-30 --until 2027-01-31T09:30:00+01:00",
    ],
    async run(session, flags, [id]) {
      const request = {
        since: flags.since,
        until: flags.until,
        include_missed: flags.includeMissed,
      };
      const tenant = await session.tenant();
      // The answer comes once the whole period has been gone through.
      const recovery = await session.waybill.endpoints.recover(tenant, id, request, {
        timeoutMs: HOUR,
      });
      const count = counted(recovery.deliveries, "new delivery", "new deliveries");
      await session.output.result(recovery, `Queued ${count}, for events since ${flags.since}.`);
    },
  });
}
