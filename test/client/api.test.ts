import fc from "fast-check";
import { expect, test } from "vitest";
import { Waybill, WaybillError } from "../../src/client/index.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

const RAW = '{ "total": 12345678901234567890.10,\n "b": "M\\u00fcller ü \\"}", "a": [1e2, {}] }';

async function start(send: typeof fetch = fetch) {
  const { api } = await startService();
  const waybill = new Waybill({ url: api.url, key: api.key, fetch: send });
  await waybill.tenants.put("acme", { name: "Acme" });
  return { api, waybill };
}

test("raw data reaches the receiver, and is read back, as it was written", async () => {
  const { waybill } = await start();
  const receiver = await startReceiver();
  await waybill.endpoints.create("acme", { url: receiver.url });
  const { id } = await waybill.events.publish("acme", { type: "invoice.paid", data: RAW });
  await waybill.events.publishBatch([
    { tenant: "acme", type: "invoice.paid", data: RAW },
    { tenant: "acme", type: "invoice.paid", data: { data: "text" } },
  ]);

  expect((await receiver.nth(1)).body.toString()).toContain(RAW);
  expect(await waybill.events.get("acme", id)).toMatchObject({
    raw_data: RAW,
    data: JSON.parse(RAW),
  });
  const events = await waybill.events.list("acme").toArray();
  expect(events.map(({ raw_data }) => raw_data)).toEqual(['{"data":"text"}', RAW, RAW]);
});

test("any JSON object comes back as written", async () => {
  const { waybill } = await start();
  const objects = fc.sample(fc.dictionary(fc.string(), fc.jsonValue()), { seed: 5, numRuns: 200 });
  const texts = objects.map((object, index) => JSON.stringify(object, null, index % 3));
  await waybill.events.publishBatch(texts.map((data) => ({ tenant: "acme", type: "a", data })));
  const events = await waybill.events.list("acme").toArray();
  expect(events.map(({ raw_data }) => raw_data).reverse()).toEqual(texts);
});

test("raw text cannot add members to the body around it", async () => {
  const { waybill } = await start();
  const data = '{}},{"tenant":"acme","type":"extra","data":{}';
  await expect(
    waybill.events.publishBatch([{ tenant: "acme", type: "a", data }]),
  ).rejects.toMatchObject({
    code: "invalid_json",
    message: expect.stringContaining("events[0].data"),
  });
  expect(await waybill.events.list("acme").toArray()).toEqual([]);
});

test("a list pages as far as the loop goes, and offers single pages", async () => {
  let requests = 0;
  const { waybill } = await start((...call) => {
    requests++;
    return fetch(...call);
  });
  const events = Array.from({ length: 7 }, (_, n) => ({ tenant: "acme", type: "a", data: { n } }));
  await waybill.events.publishBatch(events);
  const list = waybill.events.list("acme", { limit: 3, since: new Date(0) });

  requests = 0;
  for await (const { data } of list) if (data.n === 3) break;
  expect(requests).toBe(2);
  const second = await list.page((await list.page()).next_cursor);
  expect(second.data.map(({ data }) => data.n)).toEqual([3, 2, 1]);
  expect((await list.next()).value.data).toEqual({ n: 6 });
  expect(await list.toArray()).toHaveLength(7);
});

test("a publish whose answer is lost is stored once", async () => {
  const seen = new Set<unknown>();
  const { waybill } = await start(async (url, init) => {
    const response = await fetch(url, init);
    if (init?.method !== "POST" || seen.has(init.body)) return response;
    seen.add(init.body);
    throw new TypeError("fetch failed");
  });
  await waybill.events.publish("acme", { type: "a", data: {} });
  await waybill.events.publishBatch([{ tenant: "acme", type: "b", data: {} }]);
  expect(seen.size).toBe(2);
  expect(await waybill.events.list("acme").toArray()).toHaveLength(2);
});

test("a key of one's own names the same event in a publish and in a batch", async () => {
  const { waybill } = await start();
  const event = { type: "a", data: {} };
  const first = await waybill.events.publish("acme", event, { idempotencyKey: "請求書-1" });
  const again = await waybill.events.publishBatch([
    { tenant: "acme", ...event, idempotency_key: "請求書-1" },
  ]);
  expect(again).toEqual([first]);
});

test("an error carries the status, code, message and request id", async () => {
  const { waybill } = await start();
  const error = await waybill.endpoints.get("acme", "nope").catch((error) => error);
  expect(error).toBeInstanceOf(WaybillError);
  expect(error).toMatchObject({
    status: 404,
    code: "endpoint_not_found",
    message: expect.stringContaining("nope"),
    requestId: expect.stringMatching(/./),
  });
});

test.each(["..", ".", "", "../..", "%2e%2e", "a/../..", "..\\..", "?", "#", "\ud800", undefined])(
  "the id %j never reaches another route",
  async (id) => {
    const { waybill } = await start();
    await expect(waybill.endpoints.delete("acme", id as string)).rejects.toMatchObject({
      code: expect.stringMatching(/^(invalid_id|not_found)$/),
    });
    expect(await waybill.tenants.get("acme")).toMatchObject({ name: "Acme" });
  },
);

test("a document's data and PDF go in and come out unchanged, also for a tenant's key", async () => {
  const { api, waybill } = await start();
  const own = new Waybill({
    url: api.url,
    key: (await waybill.keys.create("acme", { role: "results" })).key,
  });
  const document = { status: "captured", extraction_data: RAW, pdf_expected: true } as const;
  const documents = ["d1", "d2", "d3"].map((id) => ({ id, ...document }));
  const task = await waybill.tasks.report("acme", "t1", { status: "succeeded", documents });
  expect(task.events.map(({ type }) => type)).toContain("task.completed");

  const results = await own.tasks.results(null, "t1", { limit: 2 }).toArray();
  expect(results.map((result) => result.raw_extraction_data)).toEqual([RAW, RAW, RAW]);
  expect(await own.documents.get(null, "d1")).toMatchObject({
    raw_extraction_data: RAW,
    value: null,
  });
  expect((await own.documents.downloadPdf(null, "d1")).polling?.state).toBe("rendering");
  const pdf = new Uint8Array([...Buffer.from("%PDF-1.7\n"), 0, 255]);
  await waybill.documents.uploadPdf("acme", "d1", pdf);
  expect(await waybill.documents.downloadPdf("acme", "d1")).toEqual({ pdf });

  const silent = await waybill.documents.report("acme", "d4", document, { silent: true });
  expect(silent).toMatchObject({ applied: true, events: [], raw_extraction_data: RAW });
  await waybill.links.report("acme", "l1", { target_type: "document", document_id: "d1" });
  const click = () => waybill.links.clicked("acme", "l1", {}, { idempotencyKey: "click-1" });
  expect((await click()).events).toEqual((await click()).events);
});
