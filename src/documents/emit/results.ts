import { requestBody } from "../../events/body.js";
import { printJson } from "../../json/raw-json.js";
import type { Member } from "../../store/documents/documents.js";
import type { Subject } from "../../store/documents/subjects.js";
import type { DocumentState } from "../rules/document.js";
import type { TaskEvent, TaskState } from "../rules/task.js";
import { decidedTaskView, resultView } from "../views.js";
import { type Emitter, taskSubject } from "./emitter.js";
import { passes, templateGroupsOf } from "./filters.js";

export const MAX_BODY_BYTES = 1_048_576;
/** No result takes less than this, besides its extraction data. */
const LEAST_RESULT_BYTES = 100;

export interface TaskMembers {
  /** Every document of the task, in the order of results. */
  all(): Promise<Member[]>;
  read(results: readonly Member[]): Promise<DocumentState[]>;
}

/** The results that pass one template filter, in both forms. */
interface Selection {
  readonly results: readonly Member[];
  /** Absent if it fits in no request. */
  readonly inline: Buffer | undefined;
  readonly reference: Buffer;
}

/** Reads only the results that may fit in a request, however large the task is. */
class Selections {
  readonly #byFilter = new Map<string, Selection>();

  constructor(
    private readonly emitter: Emitter,
    private readonly task: TaskState,
    private readonly members: TaskMembers,
    private readonly run: number | undefined,
  ) {}

  async of(groups: readonly string[]): Promise<Selection> {
    const filter = groups.join();
    const selection = this.#byFilter.get(filter) ?? (await this.#select(groups));
    this.#byFilter.set(filter, selection);
    return selection;
  }

  /** The documents whose data any of the selections holds. */
  carried(): Subject[] {
    const inline = [...this.#byFilter.values()].flatMap((it) => (it.inline ? it.results : []));
    return [...new Set(inline)].map(({ id, templateGroup }) => ({
      kind: "document",
      id,
      facet: templateGroup,
    }));
  }

  async #select(groups: readonly string[]): Promise<Selection> {
    const { emitter, task, run } = this;
    const results = (await this.members.all()).filter(
      ({ resultRun, templateGroup }) => resultRun >= task.run && passes(groups, templateGroup),
    );
    const reference = printJson({
      task: decidedTaskView(task),
      result_mode: "reference",
      document_count: results.length,
      results_url: emitter.urls.results(emitter.tenant.id, task.id, groups),
      run,
    });
    const whole = this.#byFilter.get("");
    const isWhole = whole?.results.length === results.length;
    return { results, reference, inline: isWhole ? whole.inline : await this.#inline(results) };
  }

  async #inline(results: readonly Member[]): Promise<Buffer | undefined> {
    const least = results.reduce((sum, { size }) => sum + size + LEAST_RESULT_BYTES, 0);
    if (least > MAX_BODY_BYTES) return undefined;
    const documents = (await this.members.read(results)).map(resultView);
    const task = decidedTaskView(this.task);
    const data = printJson({ task, result_mode: "inline", documents, run: this.run });
    return data.length > MAX_BODY_BYTES ? undefined : data;
  }
}

/** Each endpoint gets its own results, inline if its own whole request stays within the limit. */
export async function emitResults(
  emitter: Emitter,
  type: TaskEvent,
  task: TaskState,
  members: TaskMembers,
  run: number | undefined,
): Promise<void> {
  const { tenant, ids } = emitter;
  const selections = new Selections(emitter, task, members, run);
  const whole = await selections.of([]);
  const audience = [];
  for (const endpoint of emitter.audience(type, task)) {
    const groups = templateGroupsOf(endpoint);
    const selection = await selections.of(groups);
    if (groups.length === 0 || selection.results.length > 0) audience.push({ endpoint, selection });
  }

  const event = { id: ids.next(), type, origin: "reported", resourceId: task.id } as const;
  const recipients = new Map<number, Buffer>();
  for (const { endpoint, selection } of audience) {
    const { inline: data, reference } = selection;
    const body = data && requestBody(endpoint.profile, tenant.id, { ...event, data, variant: 0 });
    const fits = data && body && body.length <= MAX_BODY_BYTES;
    if (!fits) emitter.refuseDeadLink("results", endpoint);
    recipients.set(endpoint.row.ref, fits ? data : reference);
  }
  const subjects: Subject[] = [taskSubject(task), ...selections.carried()];
  emitter.emit({ ...event, data: whole.inline ?? whole.reference, subjects, recipients });
}
