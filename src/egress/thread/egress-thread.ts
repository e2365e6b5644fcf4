import { once } from "node:events";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type Destination, destinationOf } from "../destination.js";
import { CLOSED, Failure, resultOf } from "../failure.js";
import { Guard, type UrlRules } from "../guard.js";
import type { SendResult } from "../outcome.js";
import type { ProxySettings } from "../proxy-settings.js";
import type { Sender, SendRequest } from "../sender.js";
import type { TrustedDestination } from "../trust.js";
import {
  type Order,
  type Post,
  type Report,
  type ThreadOptions,
  toPlainTrust,
} from "./messages.js";

// A thread runs the built file, also when this module is loaded from source.
const THREAD_FILE = createRequire(import.meta.url).resolve("#egress-thread");

interface OpenRequest {
  onSent: (() => void) | undefined;
  done(result: SendResult): void;
}

/** Passes requests, in batches, to an `Egress` in a thread. A crash there is a crash of the process. */
export class EgressThread implements Sender {
  waitingForCpu = 0;
  readonly #guard: Guard;
  readonly #options: ThreadOptions;
  /** Started by the first request, since a node that only accepts never needs its memory. */
  #worker: Worker | undefined;
  readonly #open = new Map<number, OpenRequest>();
  /** An event's deliveries share a body, and come one after another. */
  #bodies: Buffer[] = [];
  #posts: Post[] = [];
  #firstPostAt = 0;
  #lastId = 0;
  #isClosed = false;

  constructor(trusted: readonly TrustedDestination[], proxy: ProxySettings | undefined) {
    this.#guard = new Guard(trusted);
    this.#options = { trusted: trusted.map(toPlainTrust), proxy };
  }

  destination(url: string, tenantId: string, rules: UrlRules): Destination {
    return destinationOf(this.#guard, url, tenantId, rules);
  }

  send(request: SendRequest, done: (result: SendResult) => void): void {
    const destination = this.#isClosed ? CLOSED : request.destination;
    if (destination instanceof Failure) return void setImmediate(resultOf(destination)).then(done);
    const { headers, body, timeoutMs, onSent } = request;
    const id = ++this.#lastId;
    this.#open.set(id, { onSent, done });
    if (this.#posts.length === 0) {
      this.#firstPostAt = Date.now();
      queueMicrotask(() => this.#post());
    }
    if (this.#bodies.at(-1) !== body) this.#bodies.push(body);
    const last = this.#bodies.length - 1;
    this.#posts.push([id, destination.place, headers, last, timeoutMs, onSent !== undefined]);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#post();
    if (!this.#worker) return;
    this.#worker.postMessage("close" satisfies Order);
    await once(this.#worker, "exit");
  }

  #post(): void {
    if (this.#posts.length === 0) return;
    this.#worker ??= new Worker(THREAD_FILE, { workerData: this.#options }).on(
      "message",
      (report: Report) => this.#hear(report),
    );
    // A buffer for each, so that one request which hangs does not keep the others' in memory.
    const bodies = this.#bodies.map((body) => new Uint8Array(body).buffer);
    const order: Order = { posts: this.#posts, bodies, startedAt: this.#firstPostAt };
    this.#worker.postMessage(order, bodies);
    this.#posts = [];
    this.#bodies = [];
  }

  #hear({ sent, results, waitingForCpu }: Report): void {
    this.waitingForCpu = waitingForCpu;
    for (const id of sent) this.#open.get(id)?.onSent?.();
    for (const [id, outcome, statusCode, errorMessage, text, retryAfter] of results) {
      const request = this.#open.get(id);
      this.#open.delete(id);
      const responseBody = text === null ? null : Buffer.from(text, "latin1");
      request?.done({ outcome, statusCode, errorMessage, responseBody, retryAfter });
    }
  }
}
