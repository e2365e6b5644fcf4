import { describe, expect, it } from "vitest";
import { DAY } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

const CAPTURED = { status: "captured", template_id: "invoice", extraction_data: { iban: "DE89" } };
const SUCCEEDED = {
  status: "succeeded",
  ingest_source: "upload",
  documents: [{ id: "d", ...CAPTURED }],
};

/** The clock stands still, so nothing here can be told apart by its time. */
async function start() {
  const clock = new ManualClock();
  const { api, server } = await startService({ clock });
  const receiver = await startReceiver();
  const tenant = await api.newTenant();
  const endpoint = (id: string) => `${tenant.path}/endpoints/${id}`;
  const explain = (id: string) => api.ok("GET", `${tenant.path}/explanations/${id}`);
  return {
    clock,
    api,
    tenant,
    receiver,
    endpoint,
    explain,
    add: (id: string, settings = {}) =>
      api.ok("PUT", endpoint(id), { url: receiver.url, event_types: ["*"], ...settings }),
    report: (path: string, body: object) => api.ok("PUT", `${tenant.path}/${path}`, body),
    findings: async (id: string) => (await explain(id)).findings.map(({ reason }) => reason),
    /** By endpoint, for the newest event. */
    async reasons(id: string) {
      const [{ endpoints }] = (await explain(id)).events;
      return Object.fromEntries(endpoints.map((it) => [it.endpoint_id, it.reason ?? "delivery"]));
    },
    rows: (table: string) =>
      server.services.database.read({ text: `SELECT * FROM waybill.${table}`, values: [] }),
  };
}

describe("the explanation of an event", () => {
  it("judges each endpoint by its settings at the time, whatever they are now", async () => {
    const { api, tenant, endpoint, add, reasons, explain } = await start();
    await add("gone-before");
    await add("on-then");
    await add("off-then", { enabled: false });
    await add("other-types", { event_types: ["order.*"] });
    await add("gone-after", { enabled: false });
    await api.ok("DELETE", endpoint("gone-before"));
    const { id } = await tenant.publish();
    await tenant.untilNonePending();

    await api.ok("PATCH", endpoint("on-then"), { enabled: false });
    await api.ok("PATCH", endpoint("off-then"), { enabled: true });
    await api.ok("PATCH", endpoint("other-types"), { event_types: ["*"] });
    await api.ok("DELETE", endpoint("gone-after"));
    await add("later");
    await api.ok("PATCH", endpoint("later"), { name: "Later" });
    await add("passing");
    await api.ok("DELETE", endpoint("passing"));

    expect(await reasons(id)).toEqual({
      "on-then": "delivery",
      "off-then": "disabled",
      "other-types": "not_subscribed",
      "gone-after": "disabled",
      later: "made_later",
    });
    const { kind, events } = await explain(id.toUpperCase());
    expect(kind).toBe("event");
    expect(events[0].endpoints.at(-1).delivery).toMatchObject({
      event_id: id,
      status: "succeeded",
    });
    expect(JSON.stringify(events)).toContain("subscribed to order.*, and not to invoice.paid");
  });

  it("knows that a 410 had disabled an endpoint", async () => {
    const { api, tenant, receiver, endpoint, add, explain } = await start();
    receiver.respond = () => 410;
    await add("one");
    await tenant.untilDelivery((await tenant.publish()).id, { status: "failed" });
    const { id } = await tenant.publish();
    await api.ok("PATCH", endpoint("one"), { enabled: true });

    const [verdict] = (await explain(id)).events[0].endpoints;
    expect(verdict).toMatchObject({ reason: "disabled", message: expect.stringContaining("410") });
  });

  it("shows a test for its one endpoint", async () => {
    const { api, tenant, endpoint, add, reasons } = await start();
    await add("tested");
    await add("other");
    const { delivery_id } = await api.ok("POST", `${endpoint("tested")}/test`);
    const { event_id } = await tenant.delivery(delivery_id);
    expect(await reasons(event_id)).toEqual({ tested: "delivery" });
  });

  it("keeps an endpoint's old settings only while an event may need them", async () => {
    const { clock, api, tenant, endpoint, add, rows } = await start();
    await add("one", { enabled: false });
    await tenant.publish();
    for (const name of ["a", "b", "c"]) await api.ok("PATCH", endpoint("one"), { name });
    expect(await rows("endpoint_history")).toHaveLength(4);

    clock.advance(31 * DAY);
    await eventually(async () => expect(await rows("events")).toEqual([]));
    await api.ok("PATCH", endpoint("one"), { name: "d" });
    expect(await rows("endpoint_history")).toHaveLength(2);
  });

  it("is not found for another tenant", async () => {
    const { api, tenant } = await start();
    const { id } = await (await api.newTenant()).publish();
    expect((await api.refused("GET", `${tenant.path}/explanations/${id}`)).status).toBe(404);
  });
});

describe("the explanation of a task or document", () => {
  it("has its timeline, its events in pages, and the filters that kept them out", async () => {
    const { api, endpoint, add, report, explain, reasons } = await start();
    await add("all");
    await add("email", { filters: { ingest_sources: ["email"] } });
    await add("receipts", { filters: { template_group_ids: ["receipt"] } });
    await report("tasks/t", { status: "processing" });
    await report("tasks/t", SUCCEEDED);
    await api.ok("PATCH", endpoint("email"), { filters: {} });

    const first = await explain("t?limit=3");
    const second = await explain(`t?limit=3&cursor=${first.next_cursor}`);
    expect(first).toMatchObject({ kind: "task", status: "succeeded", findings: [] });
    expect(first.timeline).toMatchObject([
      { kind: "reported", status: "processing", run: 1 },
      { kind: "reported", status: "succeeded", run: 1 },
    ]);
    expect([...first.events, ...second.events].map(({ type }) => type)).toEqual([
      "task.completed",
      "extraction.succeeded",
      "document.captured",
      "extraction.processing",
    ]);
    const expected = { all: "delivery", email: "filtered_out", receipts: "filtered_out" };
    expect(await reasons("t")).toEqual(expected);
    expect(await reasons("d")).toEqual(expected);
  });

  it("says what a task still waits for, until its last document ends it", async () => {
    const { add, report, explain, findings } = await start();
    await add("all");
    const message = async () => (await explain("t")).findings[0]?.message;
    await report("documents/a", { status: "processing", task_id: "t" });
    expect(await message()).toContain("has not been reported yet");
    expect(await findings("a")).toEqual(["still_waiting", "still_waiting"]);
    await report("tasks/t", { status: "waiting", waiting_for: "password" });
    expect(await message()).toContain("waiting for a password");
    await report("tasks/t", { status: "split", document_count: 2 });
    await report("documents/a", CAPTURED);
    expect(await message()).toContain("waiting for 1 document to settle");

    await report("documents/b", { ...CAPTURED, task_id: "t" });
    const { findings: left, timeline } = await explain("t");
    expect(left).toEqual([]);
    expect(timeline.map(({ status }) => status)).toEqual(["waiting", "split", "succeeded"]);
  });

  it("counts repeated and late reports, also when they come together", async () => {
    const { add, report, explain, findings } = await start();
    await add("all");
    await Promise.all(Array.from({ length: 5 }, () => report("tasks/t", SUCCEEDED)));
    await report("tasks/t", { status: "processing" });

    expect((await explain("t")).timeline).toMatchObject([
      { kind: "reported", count: 1 },
      { kind: "repeated_report", status: "succeeded", count: 5 },
    ]);
    expect(await findings("d")).toEqual(["repeated_report"]);
  });

  it("knows a silent import, a second run, and a tenant with no endpoint", async () => {
    const { add, report, explain, findings } = await start();
    await report("tasks/t?silent=true", SUCCEEDED);
    expect(await findings("d")).toEqual(["no_endpoints", "imported_silently"]);
    expect((await explain("t")).events).toEqual([]);

    await add("all");
    await report("tasks/t", { ...SUCCEEDED, run: 2 });
    expect(await findings("t")).toEqual(["reprocessed", "imported_silently"]);
  });

  it("says that it cannot know about events that retention has removed", async () => {
    const { clock, tenant, add, report, explain, findings } = await start();
    await add("all");
    await report("tasks/t", SUCCEEDED);
    await tenant.untilNonePending();

    clock.advance(31 * DAY);
    await eventually(async () => expect((await explain("t")).events).toEqual([]));
    expect(await findings("t")).toEqual(["unknown"]);
  });

  it("tells a task from a document with the same id", async () => {
    const { report, explain } = await start();
    await report("tasks/same", { status: "queued" });
    await report("documents/same", CAPTURED);
    expect(await explain("same")).toMatchObject({ kind: "task", other_kinds: ["document"] });
    expect(await explain("same?kind=document")).toMatchObject({ status: "captured" });
  });

  it("goes with an erased task, and with an erased tenant", async () => {
    const { api, tenant, add, report, rows } = await start();
    await add("all");
    await report("tasks/t", SUCCEEDED);
    expect(JSON.stringify(await rows("report_trail"))).not.toContain("DE89");
    await api.ok("DELETE", `${tenant.path}/tasks/t`);
    expect(await rows("report_trail")).toEqual([]);
    expect((await api.refused("GET", `${tenant.path}/explanations/d`)).status).toBe(404);

    await report("tasks/other", { status: "queued" });
    await api.ok("DELETE", tenant.path);
    await eventually(async () => expect(await rows("endpoint_history")).toEqual([]));
    expect(await rows("report_trail")).toEqual([]);
  });
});
