import { expect, it } from "vitest";
import { assertStoredEventsMatchCatalogue } from "../support/catalogue.js";
import { startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";

it.skipIf(!hasPostgres)("reports that race on two nodes cause each event once", async () => {
  const url = await freshDatabase();
  const nodes = await Promise.all([startNode(url), startNode(url)]);
  const [{ api, server }] = nodes;
  const tenant = await api.newTenant();
  const [tasks, documents] = [[..."tuv"], [..."abcdefghijkl"]];

  async function worker(node: (typeof nodes)[number], task: string, document: string) {
    const put = (path: string, body: object) => node.api.ok("PUT", tenant.path + path, body);
    await put(`/documents/${task}${document}`, { status: "processing", task_id: task });
    await put(`/tasks/${task}`, { status: "split", document_count: documents.length });
    await put(`/documents/${task}${document}`, { status: "captured" });
  }
  await Promise.all(
    tasks.flatMap((task) => documents.flatMap((id) => nodes.map((node) => worker(node, task, id)))),
  );

  const events = await api.all(`${tenant.path}/events?limit=100`);
  const expected = tasks.flatMap((task) => [
    ...documents.map((id) => `document.captured ${task}${id}`),
    `extraction.succeeded ${task}`,
    `task.completed ${task}`,
  ]);
  expect(events.map((it) => `${it.type} ${it.resource_id}`).sort()).toEqual(expected.sort());
  const completions = events.filter(({ type }) => type === "task.completed");
  expect(completions.map(({ data }) => data.documents.length)).toEqual([12, 12, 12]);
  await assertStoredEventsMatchCatalogue(server.services.database);
});
