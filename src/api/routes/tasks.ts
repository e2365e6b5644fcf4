import { MIB } from "../../base/sizes.js";
import { listResults, readResults, requireTask } from "../../documents/reading.js";
import { erase } from "../../documents/removal/remove.js";
import { taskChange } from "../../documents/reports/changes.js";
import { documentCountOf, isSuccess, type TaskState } from "../../documents/rules/task.js";
import { errorView, resultView, uploadView } from "../../documents/views.js";
import { checkedTask } from "../checked-reports.js";
import { firstThatFit, Pager } from "../paging.js";
import { OPERATOR, REPORTERS, RESULT_READERS, type Route, route } from "../route.js";
import {
  ReportedTask,
  ResultFilter,
  ResultPosition,
  ResultsAnswer,
  ResultsQuery,
  TaskAnswer,
} from "../schemas/documents.js";
import { ReportQuery, TaskInput } from "../schemas/reports.js";
import { validated } from "../validation.js";
import { withOwnTenant } from "./own-tenant.js";

const ONE = "/tenants/{tenant}/tasks/{id}";

function showTask(task: TaskState): object {
  const { id, status, run, details } = task;
  return {
    id,
    status,
    run,
    waiting_for: status === "waiting" ? details.waiting_for : null,
    outcome: isSuccess(status) ? details.outcome : null,
    error: errorView(task),
    document_count: documentCountOf(task),
    ...uploadView(task),
  };
}

/** Sorted, so that a cursor holds for the same groups in any order. */
function parseGroups(text = ""): string[] | undefined {
  const groups = [...new Set(text.split(",").map((group) => group.trim()))].filter(Boolean).sort();
  validated(ResultFilter, { template_group_ids: groups }, "The query");
  return groups.length > 0 ? groups : undefined;
}

export const taskRoutes: Route[] = [
  route({
    name: "reportTask",
    method: "PUT",
    path: ONE,
    summary: "Report a task's state",
    description: "Reports may be repeated, late or concurrent. Each event is caused once.",
    roles: REPORTERS,
    query: ReportQuery,
    body: TaskInput,
    maxBodyBytes: 32 * MIB,
    answers: { 200: ReportedTask },
    async handle({ params, query, body }, { reports }) {
      const change = taskChange(params.id, checkedTask(params.id, body));
      const { result, events } = await reports.submit(params.tenant, change, query.silent);
      return { status: 200, body: { ...showTask(result.state), applied: result.applied, events } };
    },
  }),
  route({
    name: "eraseTask",
    method: "DELETE",
    path: ONE,
    summary: "Erase a task",
    description: "Its documents, PDFs, links, events and deliveries go too. Later reports get 410.",
    roles: OPERATOR,
    answers: { 204: null },
    async handle({ params }, services) {
      await erase(services, params.tenant, { kind: "task", id: params.id });
      return { status: 204 };
    },
  }),
  ...withOwnTenant(
    route({
      name: "getExtraction",
      method: "GET",
      path: "/tenants/{tenant}/extractions/{id}",
      summary: "Get a task's current state",
      roles: RESULT_READERS,
      answers: { 200: TaskAnswer },
      async handle({ params }, { directory, database }) {
        const { ref } = await directory.require(params.tenant);
        const task = await requireTask(database, { tenantRef: ref, id: params.id });
        const status = task.status === "split" ? "processing" : task.status;
        return { status: 200, body: showTask({ ...task, status }) };
      },
    }),
  ),
  ...withOwnTenant(
    route({
      name: "listResults",
      method: "GET",
      path: `${ONE}/results`,
      summary: "List a task's live results",
      description: "A page of large results is shorter than `limit`, to keep it near 4 MiB.",
      roles: RESULT_READERS,
      query: ResultsQuery,
      answers: { 200: ResultsAnswer },
      async handle({ params, query }, { directory, database }) {
        const { ref } = await directory.require(params.tenant);
        const templateGroups = parseGroups(query.template_group_ids);
        const list = `results ${ref} ${params.id} ${templateGroups ?? ""}`;
        const pager = new Pager(list, { limit: query.limit, cursor: query.cursor }, ResultPosition);
        const filter = { templateGroups, after: pager.position, limit: pager.rowsToRead };
        const rows = await listResults(database, { tenantRef: ref, id: params.id }, filter);
        const { data, next_cursor } = pager.page(
          rows,
          ({ pageOrder, id }) => [pageOrder, id],
          (row) => row,
          firstThatFit(rows.slice(0, pager.limit)).length,
        );
        const documents = (await readResults(database, ref, data)).map(resultView);
        return { status: 200, body: { documents, next_cursor } };
      },
    }),
  ),
];
