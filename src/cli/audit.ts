import { type Command, Option } from "commander";
import { ACTIONS, type Action } from "../audit/actions.js";
import type { AuditEntry } from "../client/index.js";
import { apiCommand, type ListFlags, listFlags, pageFor } from "./shared/api-command.js";
import type { Columns } from "./shared/output.js";
import { type PeriodFlags, periodFlags, shortTime } from "./shared/times.js";

interface Flags extends ListFlags, PeriodFlags {
  action?: Action;
  target?: string;
  platform?: boolean;
}

const COLUMNS: Columns<AuditEntry> = {
  TIME: (entry) => shortTime(entry.created_at),
  TENANT: (entry) => entry.tenant_id,
  ACTION: (entry) => entry.action,
  TARGET: (entry) => entry.target_id,
  BY: ({ actor }) => [actor.role, actor.type, actor.name ?? actor.key_id].filter(Boolean).join(" "),
  FROM: ({ actor }) => actor.address,
  CHANGED: ({ changes }) => changes.map(({ field }) => field),
};

export function auditCommand(): Command {
  return apiCommand<Flags>({
    usage: "audit",
    options: [
      new Option("--action <action>", "only entries of this kind").choices(ACTIONS),
      new Option("--target <id>", "only those about this endpoint, key or tenant"),
      new Option("--platform", "the whole installation's, even if a tenant is set"),
      ...periodFlags(),
      ...listFlags(),
    ],
    notes: "--json adds each field's old and new value.",
    examples: ["waybill audit --tenant acme --since 1d", "waybill audit --action key.created"],
    async run(session, flags) {
      const { action, target, since, until } = flags;
      const query = { action, target_id: target, since, until, ...pageFor(flags) };
      const { auditLog } = session.waybill;
      const tenant = flags.platform ? null : await session.optionalTenant();
      const entries = tenant ? auditLog.list(tenant, query) : auditLog.listAll(query);
      await session.output.list(entries, { columns: COLUMNS, noun: "entries" }, flags.limit);
    },
  });
}
