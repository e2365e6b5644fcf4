import { auditRetentionChore } from "../audit/retention.js";
import { Chore, type ChoreDefinition } from "../base/chore.js";
import { rejectedEventsChore } from "../cluster/outbox-upkeep.js";
import type { Config } from "../config.js";
import { SURVEY_EVERY_MS } from "../delivery/backlog.js";
import { realignmentChore } from "../delivery/gates/realignment.js";
import { Purge } from "../documents/removal/purge.js";
import { documentUpkeepChore } from "../documents/removal/upkeep.js";
import type { Reports } from "../documents/reports/reports.js";
import { cancellationChore } from "../history/cancellation.js";
import { retentionChore } from "../history/retention.js";
import { tenantErasureChore } from "../history/tenant-erasure.js";
import { pullExpiryChore } from "../pull/expiry.js";
import { rollupRetentionChore } from "../stats/upkeep.js";
import type { Core } from "./core.js";
import type { Engine } from "./engine.js";

/** All the background work, and the ways in which a request can hurry some of it. */
export interface Chores {
  readonly all: readonly Chore[];
  finishErasures(): void;
  realign(): void;
}

export function wireChores(parts: Core & Engine & { reports: Reports }, config: Config): Chores {
  const { database, clock, log, dispatcher } = parts;
  const { retentionDays } = config;
  const toChore = (definition: ChoreDefinition): Chore => new Chore(definition, clock, log);

  const survey: ChoreDefinition = {
    name: "survey",
    everyMs: SURVEY_EVERY_MS,
    restsWhenSlow: true,
    run: () => dispatcher.tend(),
  };
  const routine = [
    ...(parts.delivers ? [survey] : []),
    parts.waitingPolls.chore(),
    pullExpiryChore(parts),
    cancellationChore(database),
    retentionChore(database, clock, retentionDays),
    parts.tallies.chore,
    rollupRetentionChore(database, clock, retentionDays),
    auditRetentionChore(database, clock, config.auditRetentionDays),
    documentUpkeepChore(parts, config.resultsRetentionDays),
  ].map(toChore);
  const erasures = [
    tenantErasureChore(database, clock, (ref, signal) => new Purge(database, signal).tenant(ref)),
    ...(parts.cluster ? [rejectedEventsChore(database, clock, retentionDays)] : []),
  ].map(toChore);
  const realignment = toChore(realignmentChore(parts));

  return {
    all: [...routine, ...erasures, realignment],
    finishErasures() {
      for (const chore of erasures) chore.wake();
    },
    realign: () => realignment.wake(),
  };
}
