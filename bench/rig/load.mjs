import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { invoices } from "./payloads.mjs";
import { findProgram, launch, makeFolder } from "./processes.mjs";
import { addTenants, tenantIds, USUAL_TENANTS, untilNonePending } from "./tenants.mjs";
import { percentile, range } from "./timing.mjs";

const LOAD_SCRIPT = fileURLToPath(new URL("load.lua", import.meta.url));
const OPEN_LOOP_RATE = 200;

/** The yardstick's `single`. A shape names what differs from it. */
const SINGLE = {
  prefix: "tenant",
  tenants: USUAL_TENANTS,
  endpoints: 1,
  kind: "event",
  batchSize: 1,
  bytes: 1024,
  connections: 256,
};

/** The two measures of a node whose tenants exist. Each runs one round, and audits it. */
export function loadOn(node, { receiver, seconds: usualSeconds }, differences = {}) {
  const shape = { ...SINGLE, ...differences };
  const { prefix, tenants, endpoints, kind, batchSize, bytes, connections } = shape;
  const payloads = shape.payloads ?? invoices(Math.min(2000, Math.ceil(8e6 / bytes)), bytes);
  const smallest = Math.min(...payloads.map((payload) => Buffer.byteLength(payload)));
  const checks = { leastBytes: kind === "event" ? smallest : 1, leastSeconds: shape.leastSeconds };
  const payloadFile = join(makeFolder(), "payloads.jsonl");
  writeFileSync(payloadFile, payloads.join("\n"));
  let requestRate = Math.min(2000 / (endpoints * batchSize), 2e7 / bytes);

  async function runWrk(requests, limit) {
    const wrk = launch(findProgram("wrk"), [
      ...["-t1", `-c${connections}`, `-d${limit}`, "-s", LOAD_SCRIPT, node.origin, "--"],
      ...[payloadFile, requests, tenants, batchSize, node.key, prefix, kind],
    ]);
    const report = (await text(wrk.stdout)).trim().split("\n").at(-1);
    node.assertRunning();
    if (!report.startsWith("{")) throw new Error(`wrk: ${report}`);
    return JSON.parse(report);
  }

  // A sender may accept far faster than it delivers, so a round is a number of events, sized from
  // the last rate, and not a period of publishing with a backlog of any length after it.
  async function throughput(seconds = usualSeconds) {
    await node.takeTurn();
    const requests = Math.ceil(requestRate * seconds);
    const deliveries = requests * batchSize * endpoints;
    const limit = Math.ceil(30 + 4 * seconds);
    const cpuBefore = node.cpuMicroseconds();
    const { startedAt } = await runWrk(requests, limit);
    await receiver.until(deliveries, limit);
    await untilNonePending(node, shape);
    const elapsed = (Date.now() - startedAt) / 1000;
    const cpu = (node.cpuMicroseconds() - cpuBefore) / deliveries;
    const attempts = await receiver.audit(deliveries, checks);
    requestRate = requests / elapsed;
    return { rate: deliveries / elapsed, attemptRate: attempts / elapsed, cpu };
  }

  async function publishOne(tenant, payload) {
    const key = randomUUID();
    const body = `{"type":"invoice.extracted","data":{"document_id":"${key}",${payload.slice(1)}}`;
    const headers = { "idempotency-key": key };
    const sentAt = performance.now();
    const { id } = await node.api("POST", `/tenants/${tenant}/events`, body, { headers });
    return { id, sentAt };
  }

  // Open loop: each publish leaves on schedule, whether or not the earlier ones were answered.
  // It needs the manner "timed".
  async function latency(seconds = usualSeconds) {
    await node.takeTurn();
    receiver.arrivals.clear();
    const ids = tenantIds(shape);
    const published = await Promise.all(
      range(Math.ceil(OPEN_LOOP_RATE * seconds)).map(async (index) => {
        await sleep(20 + (index * 1000) / OPEN_LOOP_RATE);
        return publishOne(ids[index % ids.length], payloads[index % payloads.length]);
      }),
    );
    await receiver.until(published.length);
    await untilNonePending(node, shape);
    await receiver.audit(published.length, checks);
    const waits = published.map(({ id, sentAt }) => receiver.arrivals.get(id) - sentAt);
    if (waits.some(Number.isNaN)) throw new Error("An event's id never reached nginx.");
    return { p99: percentile(waits, 0.99), p50: percentile(waits, 0.5) };
  }

  return { throughput, latency };
}

/** Makes the shape's tenants, and gives its measures. */
export async function prepareLoad(node, context, shape) {
  await node.takeTurn();
  await addTenants(node, context.receiver, shape);
  return loadOn(node, context, shape);
}
