// Times what the console asks for, with a million finished deliveries, a million pending and 10,000
// tenants. Run `npm run build` first. For PostgreSQL, set WAYBILL_DATABASE_URL to an empty database.
// A folder as the argument keeps the data, and a later run on it skips the seeding.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DAY, HOUR } from "../dist/base/clock.js";
import { Waybill } from "../dist/client/index.js";
import { parseTrustedDestination } from "../dist/egress/trust.js";
import { startServer } from "../dist/server.js";
import { seed } from "./console/seed.mjs";

const LIMIT_MS = 200;
const RUNS = 5;
const operatorKey = crypto.randomUUID();
const data = process.argv[2] ?? mkdtempSync(join(tmpdir(), "waybill-bench-"));

const receiver = createServer((_request, response) => response.writeHead(204).end());
await once(receiver.listen(0, "127.0.0.1"), "listening");
const server = await startServer({
  host: "127.0.0.1",
  port: 0,
  data,
  databaseUrl: process.env.WAYBILL_DATABASE_URL,
  masterKey: Buffer.alloc(32, "bench"),
  operatorKey,
  trustDestination: [parseTrustedDestination(`127.0.0.1:${receiver.address().port}`)],
  retentionDays: 30,
  logLevel: "error",
});

async function get(path) {
  const headers = { authorization: `Bearer ${operatorKey}` };
  const response = await fetch(`${server.url}/api/v1${path}`, { headers });
  const body = await response.json();
  assert.equal(response.status, 200, `${path}: ${body.error?.message}`);
  return body;
}

async function time(path) {
  const times = [];
  let body;
  const cpuBefore = process.cpuUsage();
  while (times.length < RUNS) {
    const start = performance.now();
    body = await get(path);
    times.push(Math.round(performance.now() - start));
  }
  const { user, system } = process.cpuUsage(cpuBefore);
  const cpu = Math.round((user + system) / 1000 / RUNS);
  const [first, median] = [times[0], times.toSorted((a, b) => a - b)[RUNS >> 1]];
  // A search for text takes its full second, by design, if it finds nothing.
  const isSlow = median > LIMIT_MS && !path.includes("q=nowhere");
  if (isSlow) process.exitCode = 1;
  const items = (body.data ?? body.buckets ?? body.events ?? body.failing_endpoints).length;
  const columns = [median, first, cpu, items].map((figure) => `${figure}`.padStart(7));
  console.log(`${columns.join("")}  ${path}${isSlow ? "  TOO SLOW" : ""}`);
}

try {
  if (!(await server.services.directory.load("big"))) {
    const client = new Waybill({ url: server.url, key: operatorKey });
    await seed(server.services, client, `http://127.0.0.1:${receiver.address().port}/`);
  }
  assert.equal((await get("/overview")).backlog.pending, 1_000_000);
  const ago = (ms) => new Date(Date.now() - ms).toISOString();
  const [old] = (await get(`/tenants/big/deliveries?limit=1&until=${ago(20 * DAY)}`)).data;
  const filters = [
    "",
    ...["pending", "succeeded", "failed", "cancelled"].map((status) => `status=${status}`),
    "endpoint_id=e7",
    "endpoint_id=quiet",
    "endpoint_id=quiet&status=failed",
    "event_type=type.3",
    "event_type=never.sent",
    `event_id=${old.event_id}`,
    `since=${ago(15 * DAY)}&until=${ago(14 * DAY)}`,
    "q=paper",
    "q=nowhere",
  ];
  console.log(
    " median  first    cpu  items  (milliseconds; cpu is this process's, without PostgreSQL's)",
  );
  for (const path of [
    ...filters.map((filter) => `/tenants/big/deliveries?${filter}`),
    "/tenants/big/events",
    "/tenants/big/stats",
    `/tenants/big/stats?since=${ago(3 * HOUR)}`,
    `/tenants/big/stats?since=${ago(7 * DAY)}`,
    `/tenants/big/stats?since=${ago(30 * DAY)}`,
    `/tenants/big/stats?since=${ago(30 * DAY)}&interval=hour`,
    `/tenants/big/stats?since=${ago(7 * DAY)}&endpoint_id=e7`,
    "/tenants/big/endpoint-health",
    `/tenants/big/explanations/${old.event_id}`,
    "/tenants?q=customer",
    "/tenants?q=nobody",
    "/overview",
  ]) {
    await time(path);
  }
} finally {
  await server.stop();
  receiver.close();
  if (!process.argv[2]) rmSync(data, { recursive: true });
}
