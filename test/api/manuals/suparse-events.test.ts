// What Suparse's webhook manual says about the events that a receiver gets.
import { describe, expect, it } from "vitest";
import { AN_ISO_TIME, captured, MIB, startPlatform } from "../../support/platform.js";

const UPLOAD = {
  ingest_source: "upload",
  created_at: "2027-03-02T09:14:05.000Z",
  completed_at: "2027-03-02T09:14:41.000Z",
  original_file: { name: "march.pdf", content_type: "application/pdf", page_count: 2 },
};

const RESULT = {
  id: "a",
  file_name: "march.pdf",
  page_start: 1,
  page_end: 2,
  page_count: 2,
  template_id: "invoice",
  extraction_data: { invoice_number: "R-1", total: 12.5 },
};

const envelope = (type: string, data: object) => ({
  webhook_version: "1",
  id: expect.stringMatching(/^[0-9a-f-]{36}$/),
  type,
  created_at: AN_ISO_TIME,
  team_id: "acme",
  data,
});

const idsOf = (documents: { id: string }[]) => documents.map(({ id }) => id);
const succeeded = (...documents: object[]) => ({ status: "succeeded", documents });

describe("task.completed", () => {
  it("has the task's summary and its results inline", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse");
    const inAnotherZone = { created_at: "2027-03-02T10:14:05+01:00" };
    await task("t", { ...UPLOAD, ...inAnotherZone, ...succeeded(captured("a", RESULT)) });

    expect(await inbox.events()).toEqual([
      envelope("task.completed", {
        task: { id: "t", status: "completed", outcome: "extracted", ...UPLOAD },
        result_mode: "inline",
        documents: [RESULT],
      }),
    ]);
  });

  it("has every member, with null only where the manual allows it", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse");
    await task("t", { status: "partially_succeeded", documents: [captured("a")] });

    const nulls = { page_start: null, page_end: null, page_count: null, template_id: null };
    expect((await inbox.events())[0].data).toEqual({
      task: {
        id: "t",
        status: "completed",
        outcome: "extracted",
        ingest_source: null,
        created_at: AN_ISO_TIME,
        completed_at: AN_ISO_TIME,
        original_file: { name: "t", content_type: null, page_count: null },
      },
      result_mode: "inline",
      documents: [{ id: "a", file_name: "a", ...nulls, extraction_data: {} }],
    });
  });

  it.each(["extracted", "no_matching_documents"])("may be %s with no results", async (outcome) => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse");
    await task("t", { ...succeeded(), outcome });
    expect(await inbox.events()).toMatchObject([{ data: { task: { outcome }, documents: [] } }]);
  });

  it("past 1 MiB names a URL, whose live pages a key of the same team reads", async () => {
    const { api, tenant, task, document, erase, listen } = await startPlatform();
    const inbox = await listen("suparse", { filters: { template_group_ids: ["invoice"] } });
    const extraction_data = { text: "x".repeat(MIB / 100) };
    const results = Array.from({ length: 130 }, (_, index) => {
      return { ...RESULT, id: `d${index}`, page_start: index, page_end: index, extraction_data };
    });
    const documents = results.map((result) => captured(result.id, result));
    await task("t", { ...UPLOAD, ...succeeded(...documents, captured("other")) });

    const path = "/tasks/t/results?template_group_ids=invoice";
    expect((await inbox.events())[0].data).toEqual({
      task: { id: "t", status: "completed", outcome: "extracted", ...UPLOAD },
      result_mode: "reference",
      document_count: 130,
      results_url: `${api.url}/api/v1${path}`,
    });

    const team = await tenant.newKey("results");
    const first = await api
      .as("")
      .ok("GET", `${path}&limit=100`, undefined, { "x-api-key": team.key });
    expect(first).toEqual({ documents: results.slice(0, 100), next_cursor: expect.any(String) });
    const cursor = `cursor=${first.next_cursor}`;
    expect(await team.ok("GET", `${path}&limit=100&${cursor}`)).toEqual({
      documents: results.slice(100),
      next_cursor: null,
    });
    const wrong = [`${path}&limit=0`, `${path}&limit=101`, `${path},x&${cursor}`];
    for (const other of [...wrong, `/tasks/t/results?${cursor}`]) {
      expect(await team.refused("GET", other)).toMatchObject({ status: 422 });
    }

    await document("d0", { status: "captured", revision: 1, extraction_data: { total: 1 } });
    const [corrected] = (await team.ok("GET", `${path}&limit=1`)).documents;
    expect(corrected.extraction_data).toEqual({ total: 1 });
    const otherTeam = await (await api.newTenant()).newKey("results");
    expect(await otherTeam.refused("GET", path)).toMatchObject({ status: 404 });
    await erase("/tasks/t");
    expect(await team.refused("GET", path)).toMatchObject({ status: 404 });
  });
});

it.each([
  [undefined, "processing_failed", "Document processing failed."],
  ["insufficient_credits", "insufficient_credits", "Insufficient credits to process this task."],
])("task.failed, reported with %s, has an error and no results", async (given, code, message) => {
  const { task, listen } = await startPlatform();
  const inbox = await listen("suparse");
  await task("t", { ...UPLOAD, status: "failed", error: { code: given } });

  expect(await inbox.events()).toEqual([
    envelope("task.failed", {
      task: { id: "t", status: "failed", ...UPLOAD },
      error: { code, message },
    }),
  ]);
});

it("endpoint.test has the sample task, whatever the subscriptions and filters", async () => {
  const { api, listen } = await startPlatform();
  const filters = { ingest_sources: ["email"], template_group_ids: ["x"] };
  const inbox = await listen("suparse", { event_types: ["task.failed"], filters });
  await api.ok("POST", `${inbox.endpoint.path}/test`);

  const id = (last: number) => `00000000-0000-4000-8000-00000000000${last}`;
  const pages = { page_start: 1, page_end: 1, page_count: 1 };
  const extraction_data = { invoice_number: "SAMPLE-100", total: 42.5 };
  expect(await inbox.events()).toEqual([
    envelope("endpoint.test", {
      test: true,
      task: { id: id(1), status: "completed" },
      result_mode: "inline",
      documents: [
        {
          id: id(2),
          file_name: "sample-invoice.pdf",
          ...pages,
          template_id: id(3),
          extraction_data,
        },
      ],
    }),
  ]);
});

describe("a task", () => {
  it("causes one event, after any wait and once its split documents have finished", async () => {
    const { task, document, listen } = await startPlatform();
    const inbox = await listen("suparse");
    await task("t", { status: "waiting", waiting_for: "password" });
    await task("t", { status: "waiting", waiting_for: "approval" });
    await task("t", { status: "split", document_count: 2 });
    await document("a", { status: "captured", task_id: "t" });
    expect(await inbox.events()).toEqual([]);

    await document("b", { status: "captured", task_id: "t" });
    expect((await inbox.events()).map(({ data }) => idsOf(data.documents))).toEqual([["a", "b"]]);
  });

  it("causes none when it is reprocessed, but a new upload does", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse");
    await task("t", { status: "failed" });
    await task("t", { ...succeeded(), run: 2 });
    await task("again", succeeded());
    expect(await inbox.events()).toMatchObject([
      { type: "task.failed", data: { task: { id: "t" } } },
      { type: "task.completed", data: { task: { id: "again" } } },
    ]);
  });

  it("is not sent to another team, or to an endpoint added, enabled or subscribed later", async () => {
    const { api, task, listen } = await startPlatform();
    const disabled = await listen("suparse", { enabled: false });
    const unsubscribed = await listen("suparse", { event_types: ["task.failed"] });
    await task("before", succeeded());
    const added = await listen("suparse");
    await api.ok("PATCH", disabled.endpoint.path, { enabled: true });
    await api.ok("PATCH", unsubscribed.endpoint.path, { event_types: ["task.completed"] });
    const otherTeam = await api.newTenant();
    await api.ok("PUT", `${otherTeam.path}/tasks/foreign`, succeeded());
    await otherTeam.untilNonePending();
    await task("before", succeeded());
    await task("after", succeeded());

    for (const inbox of [disabled, unsubscribed, added]) {
      expect(await inbox.events()).toMatchObject([{ data: { task: { id: "after" } } }]);
    }
  });
});

describe("filters", () => {
  const invoice = (id: string) => captured(id, { template_id: "invoice" });
  const receipt = (id: string) => captured(id, { template_id: "receipt" });
  const onlyInvoices = { filters: { template_group_ids: ["invoice"] } };

  it("match the source of the original task, also when it is split", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse", { filters: { ingest_sources: ["email"] } });
    await task("uploaded", { ...succeeded(), ingest_source: "upload" });
    await task("unknown", succeeded());
    await task("mailed", { status: "queued", ingest_source: "email" });
    await task("mailed", { status: "split", document_count: 1, documents: [invoice("a")] });
    expect(await inbox.events()).toMatchObject([{ data: { task: { id: "mailed" } } }]);
  });

  it("give each endpoint its own documents, under one event id", async () => {
    const { task, listen } = await startPlatform();
    const [all, invoices] = [await listen("suparse"), await listen("suparse", onlyInvoices)];
    const rejected = { ...invoice("c"), status: "rejected" };
    await task("t", succeeded(invoice("a"), receipt("b")));
    await task("no-match", succeeded(rejected, receipt("d")));

    const [whole] = await all.events();
    expect(idsOf(whole.data.documents)).toEqual(["a", "b"]);
    expect(await invoices.events()).toMatchObject([
      { id: whole.id, data: { documents: [{ id: "a" }] } },
    ]);
  });

  it("pass a failure if any of its documents is in a chosen group", async () => {
    const { task, listen } = await startPlatform();
    const [all, invoices] = [await listen("suparse"), await listen("suparse", onlyInvoices)];
    await task("early", { status: "failed" });
    await task("other", { status: "failed", documents: [receipt("a")] });
    await task("mixed", {
      status: "failed",
      documents: [invoice("b"), { ...receipt("c"), status: "rejected" }],
    });

    expect(await all.events()).toHaveLength(3);
    expect(await invoices.events()).toMatchObject([{ data: { task: { id: "mixed" } } }]);
  });
});
