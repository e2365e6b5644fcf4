import { isoTime } from "../../base/clock.js";
import { notFound } from "../../base/refusal.js";
import type { Database } from "../../store/database.js";
import { beginRemoval, type Removal } from "../../store/documents/removals.js";
import type { Subject } from "../../store/documents/subjects.js";
import type { Change, ChangeContext } from "../reports/change.js";
import type { Reports } from "../reports/reports.js";
import type { Needs } from "../reports/workspace.js";
import { followErasure } from "../rules/decision.js";
import { Purge } from "./purge.js";

function needsOf({ kind, id }: Subject): Needs {
  return kind === "task" ? { task: id } : { documents: [id] };
}

function shelfOf({ workspace }: ChangeContext, { kind }: Subject) {
  return kind === "task" ? workspace.tasks : workspace.documents;
}

/** From this commit on the record is gone, whenever the rest of its rows follow. */
function remove(context: ChangeContext, subject: Subject, cause: Removal["cause"]): Removal {
  const removal = { ...subject, tenantRef: context.tenant.ref, cause };
  shelfOf(context, subject).remove(removal.tenantRef, subject.id);
  context.steps.push(beginRemoval(removal));
  return removal;
}

function erasure(subject: Subject): Change<Removal> {
  return {
    needs: needsOf(subject),
    async apply(context) {
      const { workspace, tenant, now } = context;
      const { state, isGone } = shelfOf(context, subject).slot(tenant.ref, subject.id);
      if (!state && !isGone) throw notFound(subject.kind, subject.id);
      const removal = remove(context, subject, "erasure");
      if (isGone || !state || !("taskId" in state) || state.taskId === null) return removal;
      const task = workspace.tasks.slot(tenant.ref, state.taskId);
      if (task.state && !task.isGone) {
        context.emitter.neverRefuse();
        await context.putTask(followErasure(task.state, state, isoTime(now)), true);
      }
      return removal;
    },
  };
}

/** Removes nothing if the record has changed since `cutoff` after all. */
export function expiry(subject: Subject, cutoff: number): Change<void> {
  return {
    needs: needsOf(subject),
    async apply(context) {
      const { changedAt, isChanged } = shelfOf(context, subject).slot(
        context.tenant.ref,
        subject.id,
      );
      if (!isChanged && changedAt !== null && changedAt <= cutoff)
        remove(context, subject, "expiry");
    },
  };
}

/** Resolves once nothing of it is left. If that is cut short, the upkeep finishes it. */
export async function erase(
  { database, reports }: { database: Database; reports: Reports },
  tenantId: string,
  subject: Subject,
): Promise<void> {
  const { result: removal } = await reports.submit(tenantId, erasure(subject));
  await new Purge(database).finish([removal]);
  await database.scrub();
}
