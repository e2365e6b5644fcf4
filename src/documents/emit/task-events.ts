import { printJson } from "../../json/raw-json.js";
import { documentCountOf, isSuccess, type TaskEvent, type TaskState } from "../rules/task.js";
import { decidedTaskView, errorView } from "../views.js";
import { type Emitter, taskSubject } from "./emitter.js";
import { passes, templateGroupsOf } from "./filters.js";
import { emitResults, type TaskMembers } from "./results.js";

export async function emitTaskEvents(
  emitter: Emitter,
  types: readonly TaskEvent[],
  task: TaskState,
  members: TaskMembers,
): Promise<void> {
  if (emitter.isSilent) return;
  for (const type of types) {
    const run = type === "task.reprocessed" ? task.run : undefined;
    if (type.startsWith("extraction.")) {
      await emitWhole(emitter, type, task, members, extractionData(task));
    } else if (isSuccess(task.status)) {
      await emitResults(emitter, type, task, members, run);
    } else {
      const failure = { task: decidedTaskView(task), error: errorView(task), run };
      await emitWhole(emitter, type, task, members, failure);
    }
  }
}

function extractionData(task: TaskState): object {
  const { id, status } = task;
  return { task_id: id, status, document_count: documentCountOf(task), error: errorView(task) };
}

/** An event that is the same for all. A template filter asks for any one document of the task. */
async function emitWhole(
  emitter: Emitter,
  type: TaskEvent,
  task: TaskState,
  members: TaskMembers,
  content: object,
): Promise<void> {
  const data = printJson(content);
  const recipients = new Map<number, Buffer>();
  for (const endpoint of emitter.audience(type, task)) {
    const groups = templateGroupsOf(endpoint);
    if (
      groups.length === 0 ||
      (await members.all()).some((it) => passes(groups, it.templateGroup))
    ) {
      recipients.set(endpoint.row.ref, data);
    }
  }
  const subjects = [taskSubject(task)];
  emitter.emit({ type, resourceId: task.id, data, subjects, recipients });
}
