import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { signedFixture } from "../src/receiver/index.js";
import { startProgram } from "./support/executable.js";
import { temporaryFolder } from "./support/folders.js";
import { serveOnLoopback } from "./support/loopback.js";
import { startService } from "./support/service.js";

const EXAMPLE = resolve("examples/invoices-to-spreadsheet/receiver.mjs");
const secret = `whsec_${"A".repeat(43)}`;

function example(origin: string, apiKey: string) {
  const folder = temporaryFolder();
  const sheet = join(folder, "invoices.csv");
  return {
    sheet,
    async start() {
      const variables = { WEBHOOK_SECRET: secret, API_ORIGIN: origin, API_KEY: apiKey, PORT: "0" };
      const program = startProgram(process.execPath, [EXAMPLE], variables, folder);
      const [, url = ""] = await program.untilOutput(/Listening on (\S+)\n/);
      const handled = (id: string) => program.untilOutput(new RegExp(`Handled \\S+ ${id}\n`));
      return { ...program, url, handled };
    },
    rows: () => (existsSync(sheet) ? readFileSync(sheet, "utf8").split("\r\n").slice(1, -1) : []),
  };
}

async function withRealServer() {
  const { api } = await startService();
  const tenant = await api.newTenant();
  const { start, rows, sheet } = example(api.url, (await tenant.newKey("results")).key);
  const receiver = await start();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, profile: "suparse", secret });
  /** Reports a task. Gives the id of its task event, once the example has handled it. */
  async function finish(id: string, report: object) {
    const { events } = await api.ok("PUT", `${tenant.path}/tasks/${id}`, report);
    const event = events.find(({ type }) => type.startsWith("task."));
    await receiver.handled(event.id);
    return event.id;
  }
  return { api, tenant, endpoint, receiver, rows, sheet, finish };
}

const invoice = (id: string, extraction_data: object = {}) => ({
  id,
  status: "captured",
  extraction_data,
});

test("it is under 60 lines", () => {
  expect(readFileSync(EXAMPLE, "utf8").split("\n").length).toBeLessThan(60);
});

test("a split upload gives all its rows, and a redelivery, a test and a failure give none", async () => {
  const { api, tenant, endpoint, receiver, rows, finish } = await withRealServer();
  await api.ok("PUT", `${tenant.path}/tasks/t1`, { status: "split", document_count: 2 });
  const first = {
    task_id: "t1",
    status: "captured",
    extraction_data: { invoice_number: "A-1", total: 125.5 },
  };
  await api.ok("PUT", `${tenant.path}/documents/d1`, first);
  const id = await finish("t1", { status: "succeeded", documents: [invoice("d2", { total: -3 })] });

  const delivery = await tenant.untilDelivery(id, { status: "succeeded" });
  await api.ok("POST", `${tenant.path}/deliveries/${delivery.id}/redeliver`);
  await api.ok("POST", `${endpoint.path}/test`);
  await api.ok("POST", `${endpoint.path}/test`, { event_type: "task.completed" });
  await tenant.untilNonePending();
  await finish("t2", { status: "failed" });

  await receiver.untilOutput(/Task t2 failed/);
  await receiver.untilOutput(/Handled endpoint.test/);
  expect(await tenant.deliveries({ status: "succeeded", event_id: id })).toHaveLength(2);
  expect(receiver.output().split(id)).toHaveLength(2);
  expect(rows()).toEqual(['"t1","d1","d1","A-1",125.5', '"t1","d2","d2","",-3']);
});

test("a reference result gives all its rows", async () => {
  const { tenant, rows, finish } = await withRealServer();
  const ids = Array.from({ length: 250 }, (_, index) => `d${1000 + index}`);
  const documents = ids.map((id) =>
    invoice(id, { invoice_number: id, total: 1, text: "x".repeat(5000) }),
  );
  const id = await finish("t1", { status: "succeeded", documents });
  expect((await tenant.untilDelivery(id, {})).request_body).toContain('"result_mode":"reference"');
  expect(rows()).toEqual(ids.map((each) => `"t1","${each}","${each}","${each}",1`));
});

test("rows are appended, and a file that was cut short is made anew", async () => {
  const { rows, sheet, finish } = await withRealServer();
  const add = (id: string) => finish(id, { status: "succeeded", documents: [invoice(`d${id}`)] });
  await add("1");
  const { ino } = statSync(sheet);
  await add("2");
  expect(statSync(sheet).ino).toBe(ino);
  truncateSync(sheet, statSync(sheet).size - 5);
  await add("3");
  expect(rows()).toEqual(["1", "2", "3"].map((id) => `"${id}","d${id}","d${id}","",""`));
});

test("text stays text", async () => {
  const { rows, finish } = await withRealServer();
  const cells = [
    ["=1+1", `"'=1+1"`],
    ["+1", `"'+1"`],
    ["-1+1", `"'-1+1"`],
    ["@SUM(A1)", `"'@SUM(A1)"`],
    ["\t=1", `"'\t=1"`],
    ['a",=1\n請求書', '"a"",=1\n請求書"'],
    [{ a: [1] }, '"{""a"":[1]}"'],
  ];
  const documents = cells.map(([invoice_number], index) =>
    invoice(`d${index}`, { invoice_number }),
  );
  await finish("t", { status: "succeeded", documents });
  expect(rows()).toEqual(cells.map(([, cell], index) => `"t","d${index}","d${index}",${cell},""`));
});

test("kill -9 between two pages, with other events waiting, loses no row and repeats none", async () => {
  const signals = new EventEmitter();
  let stalls = true;
  const origin = await serveOnLoopback(async ({ url = "", headers }, response) => {
    if (stalls && url.includes("cursor=")) return void signals.emit("stalled");
    const page = await paged.access.fetch(origin + url, { headers });
    response.writeHead(page.status).end(await page.text());
  });
  const sender = { profile: "suparse", secret, origin, apiKey: "key" };
  const documents = (...ids: string[]) => ids.map((id) => ({ id }));
  const done = signedFixture({ ...sender, documents: documents("a") });
  const paged = signedFixture({
    ...sender,
    documents: documents("b", "c", "d"),
    resultMode: "reference",
    pageSize: 2,
  });
  const waiting = signedFixture({ ...sender, documents: documents("e") });
  const { start, rows } = example(origin, "key");
  const send = async (url: string, fixture: RequestInit) =>
    expect((await fetch(url, fixture)).status).toBe(204);

  const first = await start();
  await send(first.url, done);
  await first.handled(done.id);
  await Promise.all([once(signals, "stalled"), send(first.url, paged)]);
  await send(first.url, waiting);
  await first.end("SIGKILL");
  expect(rows()).toHaveLength(1);

  stalls = false;
  const second = await start();
  await send(second.url, done);
  await Promise.all([second.handled(paged.id), second.handled(waiting.id)]);
  expect(
    rows()
      .map((row) => row.split('"')[3])
      .sort(),
  ).toEqual(["a", "b", "c", "d", "e"]);
});
