import type { ChoreDefinition } from "../base/chore.js";
import { type Clock, DAY } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import { BUILT_IN_EVENT_TYPES } from "../catalogue/built-in.js";
import { sweepInterval } from "../history/retention.js";
import type { Database } from "../store/database.js";
import { eraseRejected, reserveTypes } from "../store/postgres/outbox.js";
import { untilNoConflict, untilNoneLeft } from "../store/sql.js";

/** Call at every start, so that `waybill.publish` refuses the types that this release does. */
export async function shareReservedTypes(database: Database): Promise<void> {
  const types = [...BUILT_IN_EVENT_TYPES.keys()];
  await untilNoConflict(() => database.commit(reserveTypes(types)));
}

export function rejectedEventsChore(
  database: Database,
  clock: Clock,
  days: number,
): ChoreDefinition {
  return {
    name: "retention of rejected events",
    everyMs: sweepInterval(days),
    run: (signal) =>
      untilNoneLeft(database, [eraseRejected(firstIdAt(clock.now() - days * DAY))], signal),
  };
}
