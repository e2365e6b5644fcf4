// Runs in a worker thread, so that sending has a core of its own.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { SECOND, systemClock } from "../../base/clock.js";
import type { Destination } from "../destination.js";
import { Egress } from "../egress.js";
import { resultOf, TIMED_OUT } from "../failure.js";
import { Guard } from "../guard.js";
import type { SendResult } from "../outcome.js";
import {
  fromPlainTrust,
  type Order,
  type Post,
  type Report,
  type ThreadOptions,
} from "./messages.js";

/**
 * A longer wait for this thread counts against a request's time. Otherwise a node that was frozen
 * would send what it had begun, past the cap of the node that has taken over.
 */
const FREE_WAIT_MS = SECOND;

const { trusted, proxy } = workerData as ThreadOptions;
const port = parentPort as MessagePort;
const guard = new Guard(trusted.map(fromPlainTrust));
const egress = new Egress({ guard, clock: systemClock, proxy });

const destinations = new LRUCache<string, Destination>({
  max: 20_000,
  // The profile's own rules were applied before the request came here.
  memoMethod(place) {
    const space = place.indexOf(" ");
    return egress.destination(place.slice(space + 1), place.slice(0, space), {});
  },
});

let report: Report | undefined;

function sendReport(): void {
  if (report) port.postMessage({ ...report, waitingForCpu: egress.waitingForCpu });
  report = undefined;
}

function nextReport(): Report {
  if (!report) setImmediate(sendReport);
  report ??= { sent: [], results: [], waitingForCpu: 0 };
  return report;
}

function addResult(id: number, result: SendResult): void {
  const { outcome, statusCode, errorMessage, responseBody, retryAfter } = result;
  const text = responseBody?.toString("latin1") ?? null;
  nextReport().results.push([id, outcome, statusCode, errorMessage, text, retryAfter]);
}

function send(post: Post, bodies: Buffer[], lateMs: number): void {
  const [id, place, headers, body, timeoutMs, reportsSent] = post;
  if (lateMs >= timeoutMs) {
    addResult(id, resultOf(TIMED_OUT));
    return;
  }
  const request = {
    destination: destinations.memo(place),
    headers,
    body: bodies[body] as Buffer,
    timeoutMs: timeoutMs - lateMs,
    onSent: reportsSent ? () => void nextReport().sent.push(id) : undefined,
  };
  egress.send(request, (result) => addResult(id, result));
}

port.on("message", async (order: Order) => {
  if (order === "close") {
    await egress.close();
    sendReport();
    process.exit();
  }
  const bodies = order.bodies.map((bytes) => Buffer.from(bytes));
  for (const post of order.posts) {
    send(post, bodies, Math.max(Date.now() - order.startedAt - FREE_WAIT_MS, 0));
  }
});
