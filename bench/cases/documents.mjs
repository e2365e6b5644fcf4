import assert from "node:assert/strict";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { LONG } from "../rig/control.mjs";
import { startFresh } from "../rig/installation.mjs";
import { loadOn, prepareLoad } from "../rig/load.mjs";
import { invoices } from "../rig/payloads.mjs";
import { against, number } from "../rig/table.mjs";
import { addTenants } from "../rig/tenants.mjs";
import { alternate, median, millisecondsOf, range } from "../rig/timing.mjs";

const MIB = 2 ** 20;
const TENANT = "/tenants/tenant-0";

export const reports = {
  name: "reports",
  group: "documents",
  about: "Document reports beside plain publishes, for one tenant",
  async run(context) {
    const node = await startFresh(context);
    await addTenants(node, context.receiver, { tenants: 1 });
    const measures = ["event", "report", "report-in-task"].map((kind) => {
      const { throughput } = loadOn(node, context, { kind, tenants: 1, connections: 128 });
      return () => throughput(LONG * context.seconds);
    });
    const [plain, alone, inTask] = await alternate(measures, { ...context, warmUps: 2 });
    const row = ({ rate }) => [rate / plain.rate, against(rate, plain.rate, "/s")];
    const [[share, detail], [taskShare, taskDetail]] = [row(alone), row(inTask)];
    context.atLeast("document reports, over plain publishes", share, 0.5, "×", detail);
    context.note("reports in one task, over plain publishes", taskShare, "×", taskDetail);
  },
};

export const largeTask = {
  name: "large-task",
  group: "documents",
  about: "A task of 5,000 documents, reported one by one, beside one of 500",
  async run(context) {
    const { receiver } = context;
    const node = await startFresh(context);
    await addTenants(node, receiver, { tenants: 1 });
    const [data] = invoices(1, 1024);
    async function timeTask(count) {
      const id = randomUUID();
      // Each document's event, then extraction.succeeded and task.completed.
      const events = count + 2;
      const ms = await millisecondsOf(async () => {
        await node.api("PUT", `${TENANT}/tasks/${id}`, { status: "split", document_count: count });
        for (const page of range(count)) {
          const members = `"task_id":"${id}","page_start":${page + 1},"extraction_data":${data}`;
          const path = `${TENANT}/documents/${randomUUID()}`;
          await node.api("PUT", path, `{"status":"captured",${members}}`);
        }
        await receiver.until(events);
      });
      await receiver.audit(events);
      return ms;
    }
    const count = context.scaled(500);
    await timeTask(2 * count);
    const [before, large] = [await timeTask(count), await timeTask(10 * count)];
    const small = median([before, await timeTask(count)]);
    const detail = against(large, small, " ms");
    context.atMost("time for ten times the documents", large / small, 12, "×", detail);
  },
};

export const pdf = {
  name: "pdf",
  group: "documents",
  about: "A PDF of 100 MiB in and out: time, memory, and the latency of events meanwhile",
  async run(context) {
    const node = await startFresh(context);
    const { latency } = await prepareLoad(node, context, { tenants: 1, manner: "timed" });
    const document = `${TENANT}/documents/large`;
    await node.api("PUT", `${document}?silent=true`, { status: "captured" });
    const block = Buffer.concat([Buffer.from("%PDF-1.7\n"), randomBytes(MIB - 9)]);
    const blocks = Array(context.scaled(100)).fill(block);
    const [sent, received] = [createHash("sha1"), createHash("sha1")];
    for (const piece of blocks) sent.update(piece);

    // A new process first gives back what its start took, which would hide what the PDF takes.
    await latency();
    await sleep(9000 * context.scale);
    context.note("p99 of events, with no PDF", (await latency()).p99, " ms");
    const idle = node.residentMegabytes();

    async function watch(direction, action) {
      let [ms, worst] = [undefined, 0];
      const peak = await node.peakMegabytesDuring(async () => {
        const running = millisecondsOf(action).then((took) => {
          ms = took;
        });
        while (ms === undefined) worst = Math.max(worst, (await latency(0.5)).p99);
        await running;
      });
      const what = `${blocks.length} MiB ${direction}: memory above idle`;
      const detail = `${number(ms)} ms; p99 of events meanwhile ${number(worst)} ms`;
      context.atMost(what, peak - idle, 50, " MB", detail);
    }
    const headers = { "content-type": "application/pdf" };
    await watch("in", () =>
      node.api("PUT", `${document}/pdf?silent=true`, Readable.from(blocks), { headers }),
    );
    await watch("out", async () => {
      const { body } = await node.request("GET", `${document}.pdf`);
      for await (const piece of body) received.update(piece);
    });
    assert.equal(received.digest("hex"), sent.digest("hex"));
  },
};
