import type { Command } from "commander";
import { apiCommand } from "./shared/api-command.js";

export function metricsCommand(): Command {
  return apiCommand({
    usage: "metrics",
    notes: `It needs the operator's key, or one with the role metrics. Counters are those of the node
that answers. With --json, the same text is the member "text".`,
    examples: ["waybill metrics", "waybill metrics | grep ^waybill_backlog"],
    async run({ waybill, output }) {
      const text = await waybill.stats.metrics();
      await output.result({ text }, text.trimEnd());
    },
  });
}
