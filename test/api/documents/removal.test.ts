import { describe, expect, it } from "vitest";
import { DAY, MINUTE } from "../../../src/base/clock.js";
import { expiry } from "../../../src/documents/removal/remove.js";
import { eventually } from "../../support/api.js";
import { bytesIn } from "../../support/folders.js";
import { ManualClock } from "../../support/manual-clock.js";
import { captured, pdfOf, startPlatform } from "../../support/platform.js";
import type { ServiceOptions } from "../../support/service.js";

const SECRET = "only-in-the-erased-document";

/** The task `t` holds `a`, which has the secret, and `b`. One receiver echoes, and one is down. */
async function startWithHistory(options?: ServiceOptions) {
  const platform = await startPlatform(options);
  const { tenant, task, document, link, post, uploadPdf, listen } = platform;
  await listen("standard", {}, ({ response, body }) => void response.end(body));
  await listen("standard", { retry_schedule: [604_800] }, () => 500);
  await document("a", { status: "captured", extraction_data: { SECRET }, file_name: SECRET });
  await uploadPdf("a", pdfOf(SECRET));
  await task("t", { status: "succeeded", documents: [captured("a"), captured("b")] });
  await link("l", { target_type: "document", document_id: "a", landing_page_url: SECRET });
  await post("/links/l/clicked");
  await document("other", { status: "captured" });
  await eventually(async () => {
    expect((await tenant.deliveries()).map((it) => it.attempt_count)).toEqual(Array(12).fill(1));
  });
  return {
    ...platform,
    events: async () =>
      (await platform.get("/events")).data
        .map((event: Record<string, string>) => `${event.type} ${event.resource_id}`)
        .reverse(),
    holdsSecret: () => bytesIn(platform.service.config.data).includes(SECRET),
    isOnSqlite: platform.service.server.services.database.exclusive,
  };
}

describe("erasing", () => {
  it("a document takes every event with its data, and no other", async () => {
    const { tenant, erase, events, get, count, holdsSecret, isOnSqlite } = await startWithHistory();
    if (isOnSqlite) expect(holdsSecret()).toBe(true);
    await erase("/documents/a");

    expect(await events()).toEqual([
      "document.captured b",
      "extraction.succeeded t",
      "document.captured other",
    ]);
    expect(await tenant.deliveries()).toHaveLength(6);
    expect((await get("/tasks/t/results")).documents).toMatchObject([{ id: "b" }]);
    expect([await count("pdf_chunks"), await count("removals")]).toEqual([0, 0]);
    if (isOnSqlite) expect(holdsSecret()).toBe(false);
  });

  it("a task takes its documents, PDFs, links and events, for good", async () => {
    const { tenant, erase, events, refused, count, holdsSecret, isOnSqlite } =
      await startWithHistory();
    await erase("/tasks/t");

    expect(await events()).toEqual(["document.captured other"]);
    expect(await tenant.deliveries()).toHaveLength(2);
    expect([await count("pdfs"), await count("event_subjects")]).toEqual([0, 1]);
    if (isOnSqlite) expect(holdsSecret()).toBe(false);
    for (const path of ["/extractions/t", "/tasks/t/results", "/documents/b", "/documents/a.pdf"]) {
      expect(await refused("GET", path)).toMatchObject({ status: 404 });
    }
    for (const [method, path, body] of [
      ["PUT", "/tasks/t", { status: "queued", run: 2 }],
      ["PUT", "/tasks/u", { status: "succeeded", documents: [captured("a")] }],
      ["PUT", "/documents/a", { status: "captured" }],
      ["PUT", "/documents/new", { status: "captured", task_id: "t" }],
      ["PUT", "/documents/a/pdf", pdfOf("")],
      ["POST", "/documents/a/confirmation", { acknowledged_by: { id: "u" } }],
      ["PUT", "/links/l", { target_type: "bundle", bundle_id: "x" }],
      ["PUT", "/links/new", { target_type: "document", document_id: "a" }],
      ["POST", "/links/l/opened", {}],
    ] as const) {
      expect(await refused(method, path, body), path).toMatchObject({ status: 410 });
    }
    await erase("/tasks/t");
    expect(await refused("DELETE", "/tasks/unknown")).toMatchObject({ status: 404 });
  });

  it("a task reaches all of its hundreds of documents", async () => {
    const { task, erase, count } = await startPlatform();
    const documents = Array.from({ length: 450 }, (_, index) => captured(`d${index}`));
    await task("t", { status: "succeeded", documents });
    await erase("/tasks/t");
    expect([await count("events"), await count("documents WHERE state IS NOT NULL")]).toEqual([
      0, 0,
    ]);
  });

  it("a document that a split task waits for lets the task end", async () => {
    const { task, erase, listen } = await startPlatform();
    const inbox = await listen("pdfscribe");
    const documents = [captured("a"), { id: "b", status: "processing" }];
    await task("t", { status: "split", document_count: 2, documents });
    await erase("/documents/b");
    expect(await inbox.types()).toEqual(["extraction.partially_succeeded"]);
  });

  it("a tenant takes all of it, and frees the ids", async () => {
    const { api, erase, task, count } = await startWithHistory();
    await erase("");
    for (const table of ["event_subjects", "pdf_chunks", "pdfs", "documents", "tasks", "links"]) {
      await eventually(async () => expect(await count(table), table).toBe(0));
    }
    await api.newTenant("acme");
    expect((await task("t", { status: "queued" })).events).toHaveLength(1);
  });
});

describe("--results-retention-days", () => {
  it("removes what has not changed for that long, and leaves its events", async () => {
    const clock = new ManualClock();
    const { document, erase, events, get, refused, count } = await startWithHistory({
      clock,
      resultsRetentionDays: 0.5,
    });
    clock.advance(0.25 * DAY);
    await document("b", { status: "approved" });
    clock.advance(0.25 * DAY + MINUTE);
    await eventually(() => refused("GET", "/documents/other"));
    expect((await get("/tasks/t/results")).documents).toHaveLength(2);

    clock.advance(0.25 * DAY);
    await eventually(async () => expect(await count("pdfs")).toBe(0));
    expect(await count("documents WHERE state IS NOT NULL")).toBe(0);
    expect(await refused("GET", "/extractions/t")).toMatchObject({ status: 404 });
    expect(await refused("PUT", "/documents/a", { status: "captured" })).toMatchObject({
      status: 410,
    });
    expect(await events()).toHaveLength(7);
    await erase("/tasks/t");
    expect(await events()).toEqual(["document.captured other"]);
  });

  it("is off by default", async () => {
    const clock = new ManualClock();
    const { service, document, get } = await startPlatform({ clock });
    await document("a", { status: "captured" });
    clock.advance(1000 * DAY);
    await service.restart();
    await eventually(async () => expect((await get("/events")).data).toEqual([]));
    expect(await get("/documents/a")).toMatchObject({ status: "captured" });
  });
});

it("a removal takes effect at once, and a restart finishes it", async () => {
  const { service, refused, count } = await startWithHistory({ clock: new ManualClock() });
  const change = expiry({ kind: "task", id: "t" }, Number.POSITIVE_INFINITY);
  await service.server.services.reports.submit("acme", change);

  expect(await count("pdfs")).toBe(1);
  expect(await refused("GET", "/documents/a.pdf")).toMatchObject({ status: 404 });
  expect(await refused("PUT", "/documents/a", { status: "approved" })).toMatchObject({
    status: 410,
  });
  await service.restart();
  await eventually(async () => expect(await count("removals")).toBe(0));
  expect(await count("pdfs")).toBe(0);
});
