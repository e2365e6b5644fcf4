import type { ChoreDefinition } from "../../base/chore.js";
import { SECOND } from "../../base/clock.js";
import type { Directory } from "../../directory/directory.js";
import { endpointByRef } from "../../directory/tenant.js";
import type { Database } from "../../store/database.js";
import {
  isAnyHeld,
  REALIGNMENT_START,
  type Realignment,
  readRealignments,
  readStepEnd,
  realign,
} from "../../store/realignment.js";
import { whileMore } from "../../store/sql.js";

const STEP = 1000;

export interface RealignmentParts {
  database: Database;
  directory: Directory;
  /** Deliveries may have become ready to send. */
  survey(): Promise<void>;
}

/** Gives whether there is more to do now. */
async function takeStep(parts: RealignmentParts, work: Realignment): Promise<boolean> {
  const { database, directory } = parts;
  const tenant = await directory.current(work.tenantId);
  const endpoint = tenant && endpointByRef(tenant, work.ref);
  if (!endpoint) return false;
  const round = endpoint.settings.ordered ? endpoint.settings.orderRound : undefined;
  if (round !== undefined && work.afterId === REALIGNMENT_START) {
    // An attempt that began before the switch knows of no line, and would release nothing.
    await directory.lease.outlast();
    if (await isAnyHeld(database, work)) return false;
  }
  const lastId = await readStepEnd(database, work, STEP);
  const steps = realign(work, lastId, round);
  if (lastId) {
    await database.commit(steps);
    return true;
  }
  await directory.change(tenant, steps);
  await parts.survey();
  return false;
}

/** Makes an endpoint's backlog follow when `ordered` is switched on or off. */
export function realignmentChore(parts: RealignmentParts): ChoreDefinition {
  async function stepEach(): Promise<boolean> {
    let hasMore = false;
    for (const work of await readRealignments(parts.database)) {
      if (await takeStep(parts, work)) hasMore = true;
    }
    return hasMore;
  }

  return {
    name: "realignment",
    everyMs: SECOND,
    run: (signal) => whileMore(stepEach, signal),
  };
}
