import { describe, expect, it } from "vitest";
import { eventually } from "../../support/api.js";
import { captured, MIB, startPlatform } from "../../support/platform.js";

const idsOf = (documents: { id: string }[]) => documents.map(({ id }) => id);
const filled = (bytes: number) => ({ extraction_data: { text: "x".repeat(bytes) } });

describe("the 1 MiB limit", () => {
  it.each(["standard", "suparse", "pdfscribe", "plainterms"] as const)(
    "counts every byte of a %s request",
    async (profile) => {
      const { task, listen } = await startPlatform();
      const inbox = await listen(profile, { event_types: ["task.completed"] });
      async function complete(id: number, padding: number) {
        const text = "請🧾é".repeat(1000) + "x".repeat(padding);
        const documents = [captured(`d${id}`, { extraction_data: { text } })];
        await task(`t${id}`, { status: "succeeded", documents });
        const [request] = await inbox.requests();
        return { size: request?.body.length ?? 0, data: request?.json.data ?? request?.json };
      }

      const room = 1_048_576 - (await complete(1, 0)).size;
      expect(await complete(2, room)).toMatchObject({
        size: 1_048_576,
        data: { result_mode: "inline" },
      });
      const { data } = await complete(3, room + 1);
      expect(data).toMatchObject({ result_mode: "reference", document_count: 1 });
      expect(data).not.toHaveProperty("documents");
    },
  );

  it("applies to each endpoint's own selection", async () => {
    const { task, document, listen } = await startPlatform({ publicUrl: "https://w.example/in" });
    const only = (...groups: string[]) =>
      listen("suparse", { filters: { template_group_ids: groups } });
    const [all, small, large] = [await only(), await only("small"), await only("très gros", "x")];
    await document("a", { status: "captured", task_id: "t", template_id: "small" });
    await document("b", {
      status: "approved",
      task_id: "t",
      template_id: "très gros",
      ...filled(MIB),
    });
    await task("t", { status: "split", document_count: 2 });

    const url = "https://w.example/in/api/v1/tasks/t/results";
    expect((await all.events())[0].data).toMatchObject({ document_count: 2, results_url: url });
    expect(idsOf((await small.events())[0].data.documents)).toEqual(["a"]);
    expect((await large.events())[0].data).toMatchObject({
      document_count: 1,
      results_url: `${url}?template_group_ids=tr%C3%A8s%20gros,x`,
    });
  });
});

describe("results", () => {
  it("come by page_start and then id, in events and in pages alike", async () => {
    const { task, document, get, listen } = await startPlatform();
    const inbox = await listen("suparse");
    const pages = { z: 1, B: 2, _: 2, a: 2, c: 10, A: null };
    const documents = Object.entries(pages).map(([id, page]) => captured(id, { page_start: page }));
    for (const { id, ...report } of documents.slice(2, 5)) {
      await document(id, { ...report, task_id: "t" });
    }
    const inline = [documents[5], documents[1], documents[0], { id: "r", status: "rejected" }];
    await task("t", { status: "partially_succeeded", documents: inline });

    const paged = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await get(`/tasks/t/results?limit=2&cursor=${cursor}`);
      paged.push(idsOf(page.documents));
      cursor = page.next_cursor;
    }
    expect(paged.join(" ")).toBe("z,B _,a c,A");
    expect(idsOf((await inbox.events())[0].data.documents)).toEqual(Object.keys(pages));
  });

  it("come in shorter pages when they are large", async () => {
    const { task, get } = await startPlatform();
    const documents = ["a", "b", "c"].map((id) => captured(id, filled(1.5 * MIB)));
    await task("t", { status: "succeeded", documents });

    const first = await get("/tasks/t/results");
    const second = await get(`/tasks/t/results?cursor=${first.next_cursor}`);
    expect([idsOf(first.documents), idsOf(second.documents)]).toEqual([["a", "b"], ["c"]]);
  });

  it("are there only once the task has been decided", async () => {
    const { task, document, get, refused } = await startPlatform();
    await document("a", { status: "captured", task_id: "t" });
    expect(await refused("GET", "/tasks/t/results")).toMatchObject({ status: 404 });
    await task("t", { status: "processing" });
    expect(await refused("GET", "/tasks/t/results")).toMatchObject({ status: 409 });
    await task("t", { status: "succeeded", document_count: 1 });
    await task("t", { status: "processing", run: 2 });
    expect(await get("/tasks/t/results")).toEqual({ documents: [], next_cursor: null });
  });

  it("of a task with 5,000 documents are all there", async () => {
    const { task, listen } = await startPlatform();
    const inbox = await listen("suparse");
    const documents = Array.from({ length: 5000 }, (_, index) => captured(`d${index}`));
    await task("t?silent=true", { status: "processing", documents });
    await task("t", { status: "succeeded", document_count: 5000 });
    expect((await inbox.events())[0].data.documents).toHaveLength(5000);
  });
});

describe("filters", () => {
  it("apply to every event about a task or a document", async () => {
    const { tenant, task, document, link, post, listen } = await startPlatform();
    const bySource = await listen("standard", { filters: { ingest_sources: ["email"] } });
    const byGroup = await listen("standard", { filters: { template_group_ids: ["bills"] } });
    const subjects = async (inbox: typeof byGroup) =>
      (await inbox.events()).map((event) => `${event.type} ${event.resource_id}`);

    await document("lone", { status: "captured" });
    await task("t", { status: "queued", ingest_source: "email" });
    await document("a", { status: "captured", task_id: "t", template_id: "bills" });
    const other = { template_id: "bills", template_group_id: "other" };
    await document("b", { status: "captured", task_id: "t", ...other });
    await task("t", { status: "cancelled" });
    await link("to-b", { target_type: "document", document_id: "b" });
    await link("to-bundle", { target_type: "bundle", bundle_id: "x" });
    await post("/links/to-b/opened");
    await post("/links/to-bundle/opened");
    await tenant.publish();

    expect(await subjects(bySource)).toEqual([
      "extraction.queued t",
      "document.captured a",
      "document.captured b",
      "extraction.cancelled t",
      "landing_page.opened to-b",
      "invoice.paid null",
    ]);
    expect(await subjects(byGroup)).toEqual([
      "document.captured a",
      "extraction.cancelled t",
      "invoice.paid null",
    ]);
  });
});

describe("URLs in payloads", () => {
  const large = { status: "succeeded", documents: [captured("b", filled(MIB))] };
  const withPdf = { status: "captured", pdf_expected: true };
  const noAddress = Object.assign(new Error("No such name."), { code: "ENOTFOUND" });
  const network = { resolver: { resolve: () => Promise.reject(noAddress) } };
  const HELD_BACK = {
    outcome: "destination_refused",
    error_message: expect.stringMatching(/^public_url_required: /),
  };

  it("follow --results-url and --download-url", async () => {
    const { task, document, listen } = await startPlatform({
      resultsUrl: "https://p.example/{tenant}/results?task={id}",
      downloadUrl: "https://p.example/{tenant}/files/{id}",
    });
    const inbox = await listen("standard", {
      event_types: ["task.completed", "document.approved"],
      filters: { template_group_ids: ["g"] },
    });
    await document("a", {
      ...withPdf,
      status: "approved",
      task_id: "t",
      template_id: "g",
      ...filled(MIB),
    });
    await task("t", large);

    expect(await inbox.events()).toMatchObject([
      { data: { download_url: "https://p.example/acme/files/a" } },
      { data: { results_url: "https://p.example/acme/results?task=t&template_group_ids=g" } },
    ]);
  });

  it("need --public-url before one goes to an untrusted destination", async () => {
    const { service, tenant, task, document, refused, count } = await startPlatform({ network });
    await tenant.addEndpoint({ url: "https://customer.example/hooks" });

    const refusal = { status: 409, code: "public_url_required" };
    expect(await refused("PUT", "/documents/a", withPdf)).toMatchObject(refusal);
    expect(await refused("PUT", "/tasks/t", large)).toMatchObject(refusal);
    expect([await count("documents"), await count("events")]).toEqual([0, 0]);
    await task("inline", { status: "succeeded", documents: [captured("c")] });
    await document("imported?silent=true", withPdf);

    await service.restart({ publicUrl: "https://waybill.example" });
    expect((await document("a", withPdf)).events).toHaveLength(1);
    expect((await task("t", large)).events).toHaveLength(3);
  });

  it("on the listening address do not follow an endpoint to an untrusted one", async () => {
    const { api, tenant, document, listen, post, get } = await startPlatform({ network });
    const inbox = await listen("standard");
    await document("linked", withPdf);
    await document("plain", { status: "captured" });
    expect(await inbox.events()).toHaveLength(2);
    const moved = { url: "https://customer.example/hooks" };
    await api.ok("PATCH", `${tenant.path}/endpoints/${inbox.endpoint.id}`, moved);

    const firstAttempts = [];
    for (const delivery of await tenant.deliveries()) {
      const { id } = await post(`/deliveries/${delivery.id}/redeliver`);
      await eventually(async () =>
        expect((await get(`/deliveries/${id}`)).attempts).not.toEqual([]),
      );
      firstAttempts.push((await get(`/deliveries/${id}`)).attempts[0]);
    }
    expect(firstAttempts).toMatchObject([{ outcome: "dns_failed" }, HELD_BACK]);
  });

  it("never stand in the way of an erasure that ends a task", async () => {
    const { tenant, task, erase, get } = await startPlatform({ network });
    await tenant.addEndpoint({ url: "https://customer.example/hooks", profile: "suparse" });
    const documents = [...large.documents, { id: "last", status: "processing" }];
    await task("t", { status: "split", document_count: 2, documents });
    await erase("/documents/last");

    expect(await get("/extractions/t")).toMatchObject({ status: "partially_succeeded" });
    const [delivery] = await tenant.deliveries();
    await eventually(async () => {
      expect((await get(`/deliveries/${delivery.id}`)).attempts).toMatchObject([HELD_BACK]);
    });
  });
});
