import { describe, expect, it } from "vitest";
import { captured, MIB, startPlatform, typesOf } from "../../support/platform.js";

describe("a report", () => {
  it("answers with the resource, whether it applied, and the events that it caused", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("standard");
    const first = await task("t", { status: "processing", original_file: { name: "a.pdf" } });
    const [event] = await inbox.events();

    expect(first).toMatchObject({ id: "t", status: "processing", run: 1, applied: true });
    expect(first.events).toEqual([{ id: event.id, type: "extraction.processing" }]);
    expect(await task("t", { status: "queued", ingest_source: "email" })).toEqual({
      ...first,
      applied: false,
      events: [],
    });
    const more = { status: "processing", original_file: { page_count: 3 } };
    expect(await task("t", more)).toMatchObject({
      original_file: { name: "a.pdf", content_type: null, page_count: 3 },
      applied: true,
      events: [],
    });
  });

  it("passes data on as written, and any text intact", async () => {
    const { api, tenant, task, document, listen } = await startPlatform();
    const inbox = await listen("standard", { event_types: ["document.*", "task.*"] });
    const data = '{"b":1, "2":1.10,"n":1152921506151679042,"x":1e400,"s":"\\u0000\\ud83d 請"}';
    const text = "\0 \ud83d 🧾 請求書";
    const members = `"task_id":"t","file_name":${JSON.stringify(text)},"extraction_data":${data}`;
    await document("a", `\ufeff{"status":"captured",\r\n${members}}`);
    await document("b", { status: "rejected", task_id: "t", reason: text });
    await task("t", { status: "split", document_count: 2, original_file: { name: text } });

    const [capture, rejection, completion] = await inbox.requests();
    expect(capture?.body.toString()).toContain(`"extracted_data":${data}`);
    expect(rejection?.json.data.reason).toBe(text);
    expect(completion?.body.toString()).toContain(`"extraction_data":${data}`);
    expect(completion?.json.data).toMatchObject({
      task: { original_file: { name: text } },
      documents: [{ file_name: text }],
    });
    for (const path of ["/documents/a", "/tasks/t/results"]) {
      expect((await api.call("GET", tenant.path + path)).text).toContain(data);
    }
  });

  it("that is refused changes nothing, not even in part", async () => {
    const { task, document, refused, count } = await startPlatform();
    await document("b", { status: "captured", extraction_data: { total: 1 } });
    const documents = [captured("a"), captured("b", { extraction_data: { total: 2 } })];

    expect(await refused("PUT", "/tasks/t", { status: "succeeded", documents })).toMatchObject({
      status: 409,
      code: "revision_required",
    });
    expect([await count("tasks"), await count("documents"), await count("events")]).toEqual([
      0, 1, 1,
    ]);
    expect(typesOf(await task("t", { status: "succeeded", documents: [captured("b")] }))).toEqual([
      "extraction.succeeded",
      "task.completed",
    ]);
    expect(await refused("PUT", "/tasks/t", { status: "failed" })).toMatchObject({
      status: 409,
      code: "already_decided",
    });
  });

  it("of a document may have 4 MiB, and not a byte more", async () => {
    const { document, refused } = await startPlatform();
    const report = (text: string) => ({ status: "captured", extraction_data: { text } });
    const room = 4 * MIB - JSON.stringify(report("")).length;
    const tooLarge = await refused("PUT", "/documents/a", report("x".repeat(room + 1)));
    expect(tooLarge).toMatchObject({ status: 413 });
    expect(typesOf(await document("a", report("x".repeat(room))))).toEqual(["document.captured"]);
  });

  it("that is malformed is refused by the field's name", async () => {
    const { refused, count } = await startPlatform();
    const large = { text: "x".repeat(3 * MIB) };
    const inTask = (...documents: object[]) => ({ status: "succeeded", documents });
    const many = Array.from({ length: 5001 }, (_, index) => captured(`d${index}`));
    const cases: [string, object, number, string][] = [
      ["/tasks/t", { status: "done" }, 422, "status must be one of queued"],
      ["/tasks/t", { status: "queued", run: 0 }, 422, "run must be a whole number from 1"],
      ["/tasks/t", { status: "queued", created_at: "today" }, 422, "created_at must be"],
      ["/tasks/t", { status: "queued", ingest_source: "fax" }, 422, "ingest_source must be"],
      ["/tasks/t", { status: "failed", error: { code: "oops" } }, 422, "error.code must be"],
      ["/tasks/t", { status: "split", document_count: 0 }, 422, "document_count"],
      ["/tasks/t", { status: "succeeded" }, 422, "needs documents"],
      ["/tasks/t", inTask({ status: "captured" }), 422, "documents[0].id is required"],
      ["/tasks/t", inTask(captured("a"), captured("a")), 422, "documents[1].id appears twice"],
      ["/tasks/t", inTask(captured("a", { run: 2 })), 422, "documents[0].run"],
      ["/tasks/t", inTask(captured("a", { task_id: "u" })), 422, "documents[0].task_id"],
      ["/tasks/t", inTask(captured("a", { extraction_data: large, value: large })), 413, "4 MiB"],
      ["/tasks/t", inTask(...many), 413, "5,000 documents"],
      ["/tasks/t?silent=yes", { status: "queued" }, 422, "silent must be true or false"],
      ["/tasks/a.b", { status: "queued" }, 422, "The id in the path"],
      ["/documents/a", { status: "captured", extraction_data: [] }, 422, "must be a JSON object"],
      ["/documents/a", { status: "captured", extracted_data: {} }, 422, "as extraction_data"],
      ["/documents/a", { status: "captured", page_start: 3, page_end: 2 }, 422, "page_end"],
      ["/documents/a", { status: "captured", template_group_id: "a,b" }, 422, "no comma"],
      ["/links/l", { target_type: "document" }, 422, "needs a document_id"],
    ];
    for (const [path, body, status, words] of cases) {
      const message = expect.stringContaining(words);
      expect(await refused("PUT", path, body)).toMatchObject({ status, message });
    }
    expect([await count("tasks"), await count("documents"), await count("links")]).toEqual([
      0, 0, 0,
    ]);
  });

  it("with ?silent=true is stored, and its events are never sent", async () => {
    const { task, document, post, get, listen } = await startPlatform();
    const inbox = await listen("standard");
    const documents = [captured("a", { confirmation_required: true })];
    const acknowledgment = { acknowledged_by: { id: "u" } };
    const answers = [
      await task("t?silent=true", { status: "succeeded", documents }),
      await post("/documents/a/confirmation?silent=true", acknowledgment),
      await task("t", { status: "succeeded", documents }),
      await post("/documents/a/confirmation", acknowledgment),
    ];

    expect(answers.flatMap(typesOf)).toEqual([]);
    expect((await get("/tasks/t/results")).documents).toHaveLength(1);
    await document("a", { status: "approved" });
    expect(await inbox.types()).toEqual(["document.approved"]);
  });

  it("needs a platform's key, and a read the tenant's own", async () => {
    const { api, tenant, task } = await startPlatform();
    const reporter = api.as((await api.ok("POST", "/keys", { role: "reporter" })).key);
    const [admin, results] = [await tenant.newKey("admin"), await tenant.newKey("results")];
    const stranger = await (await api.newTenant()).newKey("admin");
    await task("t", { status: "succeeded", documents: [captured("a")] });
    const statusOf = async (key: typeof api, method: string, path: string, body?: object) =>
      (await key.call(method, path, body)).status;

    const report = { status: "queued" };
    expect(await statusOf(reporter, "PUT", "/tenants/acme/tasks/u", report)).toBe(200);
    expect(await statusOf(reporter, "PUT", "/tenants/nobody/tasks/u", report)).toBe(404);
    expect(await statusOf(admin, "PUT", "/tenants/acme/tasks/u", report)).toBe(403);
    for (const key of [reporter, admin]) {
      expect(await statusOf(key, "DELETE", "/tenants/acme/tasks/t")).toBe(403);
    }
    for (const path of ["/tasks/t/results", "/extractions/t", "/documents/a"]) {
      const keys = [results, admin, stranger, reporter, api.as("")];
      for (const prefix of ["", tenant.path]) {
        const statuses = await Promise.all(keys.map((key) => statusOf(key, "GET", prefix + path)));
        expect(statuses).toEqual([200, 200, 404, 403, 401]);
      }
    }
  });
});

describe("parallel workers", () => {
  it("cause each event once, and one decision with every result", async () => {
    const { api, tenant, listen } = await startPlatform();
    const inbox = await listen("standard");
    const ids = Array.from({ length: 40 }, (_, index) => `d${String(index).padStart(2, "0")}`);
    const reports = ids.flatMap((id): [string, object][] => [
      [`/documents/${id}`, { status: "captured", task_id: "t" }],
      [`/documents/${id}`, { status: "processing", task_id: "t" }],
      ["/tasks/t", { status: "split", document_count: ids.length }],
      ["/tasks/t", { status: "split", document_count: 0 }],
    ]);
    const answers = await Promise.all(
      [...reports, ...reports].map(([path, body]) => api.call("PUT", tenant.path + path, body)),
    );

    const events = await inbox.events();
    const caused = answers.flatMap(({ body }) => body.events ?? []).map(({ id }) => id);
    expect(events.map(({ id }) => id)).toEqual(caused.sort());
    expect(events).toHaveLength(ids.length + 2);
    expect(events.at(-1).data.documents.map(({ id }: { id: string }) => id)).toEqual(ids);
  });
});

describe("reprocessing", () => {
  it("causes task.reprocessed alone, with the new run's results", async () => {
    const { task, document, get, listen } = await startPlatform();
    const inbox = await listen("standard", { event_types: ["task.*", "extraction.*"] });
    await task("t", { status: "succeeded", documents: [captured("a"), captured("b")] });
    await inbox.events();

    await document("c", { status: "captured", task_id: "t", run: 2 });
    await task("t", { status: "processing", run: 2 });
    await task("t", { status: "succeeded", run: 2, documents: [captured("b")] });
    expect((await get("/tasks/t/results")).documents).toMatchObject([{ id: "b" }, { id: "c" }]);
    await task("t", { status: "failed", run: 3 });

    expect(await inbox.events()).toMatchObject([
      { type: "task.reprocessed", data: { run: 2, documents: [{ id: "b" }, { id: "c" }] } },
      { type: "task.reprocessed", data: { run: 3, error: { code: "processing_failed" } } },
    ]);
  });

  it("is not a correction, which causes document.updated once for each revision", async () => {
    const { document, listen } = await startPlatform();
    const inbox = await listen("standard", { event_types: ["document.updated"] });
    await document("a", { status: "approved", extraction_data: { total: 1, tax: 0 } });
    await document("a", { status: "approved", extraction_data: { tax: 0, total: 1 } });
    const correction = { status: "approved", revision: 1, extraction_data: { total: 2 } };
    await Promise.all([document("a", correction), document("a", correction)]);

    expect(await inbox.events()).toMatchObject([
      { resource_id: "a", data: { run: 1, revision: 1, extracted_data: { total: 2 } } },
    ]);
  });
});
