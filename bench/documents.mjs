// Times document reports beside plain publishes, a large task beside a small one, and a 100 MiB PDF.
// Run `npm run build` first. It reads /proc, so it needs Linux. For PostgreSQL, set
// WAYBILL_DATABASE_URL and WAYBILL_MASTER_KEY. Arguments choose parts: rate, task, pdf.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";

const MIB = 2 ** 20;
const CONNECTIONS = 128;
const ROUNDS = 3;
const REPORTS_PER_ROUND = 10_000;
const MICROSECONDS_PER_TICK = 10_000;
const DATA = JSON.stringify({
  invoice_number: "R-2207",
  lines: Array.from({ length: 16 }, (_, line) => ({
    line,
    text: "Copy paper, A4, 80 g",
    total: 4.95,
  })),
});

async function startReceiver() {
  const arrivals = new EventEmitter();
  const receiver = { count: 0 };
  const server = createServer((request, response) => {
    request.resume().on("end", () => {
      response.writeHead(204).end();
      arrivals.emit(`${++receiver.count}`);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    /** Resolves once this many more requests have come. */
    more: (count) => once(arrivals, `${receiver.count + count}`),
    close: () => server.close().closeAllConnections(),
  };
}

async function startWaybill(data) {
  const key = randomBytes(24).toString("hex");
  const flags = ["--port", "0", "--data", data, "--trust-destination", "127.0.0.1"];
  const child = spawn(process.execPath, ["dist/cli/main.js", "serve", ...flags], {
    env: { ...process.env, WAYBILL_OPERATOR_KEY: key, WAYBILL_LOG_LEVEL: "error" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [greeting] = await once(child.stdout, "data");
  child.stdout.resume();
  const pool = new Pool(/listening on (\S+)/.exec(greeting)[1], { connections: CONNECTIONS });
  const fromProc = (file) => readFileSync(`/proc/${child.pid}/${file}`, "utf8");
  return {
    async request(method, path, body, type = "application/json") {
      const headers = { authorization: `Bearer ${key}`, "content-type": type };
      const answer = await pool.request({ method, path: `/api/v1${path}`, headers, body });
      if (answer.statusCode >= 300) throw new Error(`${path}: ${await answer.body.text()}`);
      return answer.body;
    },
    residentBytes: () => 1024 * /VmRSS:\s*(\d+)/.exec(fromProc("status"))[1],
    cpuMicroseconds() {
      const [user, system] = fromProc("stat").split(" ").slice(13, 15).map(Number);
      return (user + system) * MICROSECONDS_PER_TICK;
    },
    async stop() {
      await pool.close();
      child.kill();
      await once(child, "close");
    },
  };
}

/** Each part gets a new server, with one tenant and one endpoint. */
async function withTenant(part) {
  const data = mkdtempSync(join(tmpdir(), "waybill-bench-"));
  const [waybill, receiver] = [await startWaybill(data), await startReceiver()];
  const tenant = `/tenants/${randomUUID()}`;
  const call = async (method, path, ...body) =>
    (await waybill.request(method, tenant + path, ...body)).dump();
  try {
    await call("PUT", "", "{}");
    await call("POST", "/endpoints", JSON.stringify({ url: receiver.url }));
    const publish = () => call("POST", "/events", `{"type":"invoice.paid","data":${DATA}}`);
    const report = (members = "") =>
      call(
        "PUT",
        `/documents/${randomUUID()}`,
        `{"status":"captured",${members}"extraction_data":${DATA}}`,
      );
    await part({ waybill, receiver, tenant, call, publish, report });
  } finally {
    await waybill.stop();
    receiver.close();
    rmSync(data, { recursive: true });
  }
}

async function inParallel(count, send) {
  let left = count;
  const worker = async () => {
    while (left-- > 0) await send();
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, worker));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function rate({ waybill, receiver, publish, report }) {
  const kinds = {
    "plain publishes": publish,
    "document reports": report,
    "reports in one task": () => report('"task_id":"shared",'),
  };
  const rounds = Object.fromEntries(Object.keys(kinds).map((kind) => [kind, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [kind, send] of Object.entries(kinds)) {
      const [start, cpuAtStart] = [performance.now(), waybill.cpuMicroseconds()];
      await Promise.all([receiver.more(REPORTS_PER_ROUND), inParallel(REPORTS_PER_ROUND, send)]);
      const perSecond = (REPORTS_PER_ROUND * 1000) / (performance.now() - start);
      const cpu = (waybill.cpuMicroseconds() - cpuAtStart) / REPORTS_PER_ROUND;
      // The first round only warms up.
      if (round > 0) rounds[kind].push({ perSecond, cpu });
    }
  }
  const of = (kind, figure) => median(rounds[kind].map((round) => round[figure]));
  for (const kind of Object.keys(kinds)) {
    const share = (of(kind, "perSecond") / of("plain publishes", "perSecond")).toFixed(2);
    const [perSecond, cpu] = [of(kind, "perSecond").toFixed(0), of(kind, "cpu").toFixed(0)];
    console.log(
      `${kind}: ${perSecond}/s delivered (${share} of plain), ${cpu} µs of server CPU each`,
    );
  }
}

async function task({ receiver, call, report }) {
  async function millisecondsFor(count) {
    const [id, start] = [randomUUID(), performance.now()];
    // Each document's event, then extraction.succeeded and task.completed.
    const delivered = receiver.more(count + 2);
    await call("PUT", `/tasks/${id}`, `{"status":"split","document_count":${count}}`);
    for (let page = 1; page <= count; page++)
      await report(`"task_id":"${id}","page_start":${page},`);
    await delivered;
    return performance.now() - start;
  }
  await millisecondsFor(2000);
  const before = await millisecondsFor(500);
  const large = await millisecondsFor(5000);
  const small = median([before, await millisecondsFor(500), await millisecondsFor(500)]);
  const times = `500 documents ${small.toFixed(0)} ms, 5,000 documents ${large.toFixed(0)} ms`;
  console.log(`one by one: ${times} (${(large / small).toFixed(1)} times as long)`);
}

async function pdf({ waybill, receiver, tenant, call, publish }) {
  /** Publishes every 10 ms while the action runs, and follows each event to the receiver. */
  async function watch(name, action) {
    const [latencies, start] = [[], performance.now()];
    const resident = [];
    let isDone = false;
    const running = action().finally(() => {
      isDone = true;
    });
    while (!isDone) {
      const sent = performance.now();
      await Promise.all([receiver.more(1), publish()]);
      latencies.push(performance.now() - sent);
      resident.push(waybill.residentBytes());
      await sleep(10);
    }
    await running;
    const figures = [performance.now() - start, median(latencies), Math.max(...latencies)];
    const [took, usual, worst] = figures.map((ms) => ms.toFixed(0));
    console.log(`${name}: ${took} ms; a delivery meanwhile took ${usual} ms, at worst ${worst} ms`);
    return resident;
  }

  const block = Buffer.concat([Buffer.from("%PDF-1.7\n"), randomBytes(MIB - 9)]);
  const [sent, received] = [createHash("sha1"), createHash("sha1")];
  for (let index = 0; index < 100; index++) sent.update(block);
  await call("PUT", "/documents/large?silent=true", '{"status":"captured"}');

  // A new process first gives back what its start took, which would hide what the PDF takes.
  await sleep(10_000);
  const idle = await watch("no PDF", () => sleep(1500));
  const upload = await watch("100 MiB in", () =>
    call("PUT", "/documents/large/pdf", Readable.from(Array(100).fill(block)), "application/pdf"),
  );
  const download = await watch("100 MiB out", async () => {
    const body = await waybill.request("GET", `${tenant}/documents/large.pdf`);
    for await (const piece of body) received.update(piece);
  });
  assert.equal(received.digest("hex"), sent.digest("hex"));
  const extra = (resident) =>
    `${((Math.max(...resident) - Math.min(...idle)) / 1e6).toFixed(0)} MB`;
  console.log(`peak memory above idle: ${extra(upload)} going in, ${extra(download)} going out`);
}

const chosen = process.argv.slice(2);
for (const part of [rate, task, pdf]) {
  if (chosen.length === 0 || chosen.includes(part.name)) await withTenant(part);
}
