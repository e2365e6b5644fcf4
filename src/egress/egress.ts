import { setImmediate } from "node:timers/promises";
import type { Clock } from "../base/clock.js";
import { Connector } from "./connector.js";
import { type Destination, destinationOf } from "./destination.js";
import { type Dialler, directDialler } from "./dialler.js";
import { Exchange } from "./exchange.js";
import { CLOSED, Failure, resultOf } from "./failure.js";
import type { Guard, UrlRules } from "./guard.js";
import type { SendResult } from "./outcome.js";
import { Pools } from "./pools.js";
import { throughProxy } from "./proxy.js";
import type { ProxySettings } from "./proxy-settings.js";
import { type Resolver, SystemResolver } from "./resolver.js";
import type { Sender, SendRequest } from "./sender.js";

export type { Destination, SendResult };

export interface EgressOptions {
  guard: Guard;
  clock: Clock;
  resolver?: Resolver;
  dialler?: Dialler;
  proxy?: ProxySettings | undefined;
  /** PEM certificates that replace the default authorities and `NODE_EXTRA_CA_CERTS`. */
  ca?: string;
  maxIdleConnections?: number;
}

/** As many as a node can have in use, so that a burst does not shake hands again after each lull. */
const MAX_IDLE_CONNECTIONS = 4096;

/** Checks, connects and POSTs, in the thread that calls it. */
export class Egress implements Sender {
  readonly #guard: Guard;
  readonly #clock: Clock;
  readonly #resolver: Resolver;
  readonly #pools: Pools;
  #closed = false;

  constructor({
    guard,
    clock,
    resolver,
    dialler = directDialler,
    proxy,
    ca,
    maxIdleConnections,
  }: EgressOptions) {
    this.#guard = guard;
    this.#clock = clock;
    this.#resolver = resolver ?? new SystemResolver(clock);
    const network = {
      resolver: this.#resolver,
      dialler: proxy ? throughProxy(proxy, dialler, ca) : dialler,
      ca,
    };
    const connector = new Connector({ guard, clock, ...network });
    this.#pools = new Pools(clock, connector, maxIdleConnections ?? MAX_IDLE_CONNECTIONS);
  }

  get waitingForCpu(): number {
    return this.#pools.countWaitingForCpu();
  }

  destination(url: string, tenantId: string, rules: UrlRules): Destination {
    return destinationOf(this.#guard, url, tenantId, rules);
  }

  send(request: SendRequest, done: (result: SendResult) => void): void {
    const destination = this.#closed ? CLOSED : request.destination;
    if (destination instanceof Failure) {
      // Not the next tick: a caller that sends again from `done` would starve the event loop.
      setImmediate(resultOf(destination)).then(done);
      return;
    }
    const { headers, body, timeoutMs } = request;
    const pool = this.#pools.poolFor(destination);
    // Without pipelining, `blocking` only costs undici a further pass over its queue.
    const post = { method: "POST", path: destination.path, headers, body, blocking: false };
    pool.run(new Exchange(pool, post, timeoutMs, this.#clock, done, request.onSent));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#pools.close();
    this.#resolver.close?.();
    await setImmediate();
  }
}
