import type { Socket } from "node:net";
import type { Clock } from "../base/clock.js";
import { Connection } from "./connection.js";
import type { Connector } from "./connector.js";
import type { Route } from "./destination.js";
import { Dials } from "./dials.js";
import type { Exchange, Lender } from "./exchange.js";
import { CLOSED, type Failure } from "./failure.js";
import { GrowthBrake } from "./growth-brake.js";

/** After this many failed dials in a row, the origin is down for everyone who is waiting. */
const FAILURES_UNTIL_DOWN = 3;

export interface PoolOwner {
  readonly clock: Clock;
  readonly connector: Connector;
  /** The pools that have lately been kept from growing. */
  readonly crowded: Set<Pool>;
  countIdle(change: number): void;
  forget(poolKey: string): void;
}

/**
 * The connections to one origin under one scope of trust. Their number has no cap, so an endpoint
 * that hangs cannot starve its neighbours, but it grows at a pace: a request that finds none idle
 * takes whichever comes first, a freed connection or a new one.
 */
export class Pool implements Lender {
  /** Oldest first. The newest is reused, so that spare ones grow old and are closed. */
  readonly idle: Connection[] = [];
  /** Every open connection, with the exchange that is using it. */
  readonly #open = new Map<Connection, Exchange | undefined>();
  readonly #waiting: Exchange[] = [];
  readonly #waitingForFresh: Exchange[] = [];
  readonly #dials: Dials;
  readonly #brake = new GrowthBrake(() => this.#grow());
  #failuresInARow = 0;

  constructor(
    private readonly owner: PoolOwner,
    private readonly route: Route,
  ) {
    this.#dials = new Dials(owner.clock, {
      open: (signal) => owner.connector.open(route, signal),
      opened: (socket) => this.#adopt(socket),
      failed: (failure) => this.#dialFailed(failure),
      stalled: () => this.#adjust(),
    });
  }

  /** The requests that wait, if more connections would not serve them sooner. */
  get waitingForCpu(): number {
    return this.#brake.holds(this.#open.size + this.#dials.size) ? this.#waiting.length : 0;
  }

  run(exchange: Exchange): void {
    for (let connection = this.idle.pop(); connection; connection = this.idle.pop()) {
      this.owner.countIdle(-1);
      if (connection.usable) {
        this.#lend(connection, exchange);
        return;
      }
      this.#open.delete(connection);
      connection.destroy();
    }
    this.#waiting.push(exchange);
    this.#adjust();
  }

  awaitFresh(exchange: Exchange): void {
    this.#waitingForFresh.push(exchange);
    this.#adjust();
  }

  withdraw(exchange: Exchange): void {
    if (!remove(this.#waitingForFresh, exchange)) remove(this.#waiting, exchange);
  }

  release(connection: Connection): void {
    if (!connection.usable) {
      this.discard(connection);
      return;
    }
    connection.mayBeStale = true;
    this.#dials.slowDown();
    const next = this.#waiting.shift();
    if (next) this.#lend(connection, next);
    else this.#rest(connection);
  }

  discard(connection: Connection): void {
    connection.destroy();
    if (!this.#open.delete(connection)) return;
    if (remove(this.idle, connection)) this.owner.countIdle(-1);
    this.#adjust();
  }

  close(): void {
    for (const exchange of [...this.#waitingForFresh, ...this.#waiting]) exchange.stop(CLOSED);
    this.#dials.abandonAll();
    for (const [connection, exchange] of this.#open) {
      exchange?.stop(CLOSED);
      this.discard(connection);
    }
  }

  #lend(connection: Connection, exchange: Exchange): void {
    this.#open.set(connection, exchange);
    this.#brake.served(this.#open.size, this.#waiting.length);
    exchange.start(connection);
  }

  #rest(connection: Connection): void {
    connection.mayBeStale = true;
    connection.idleSince = this.owner.clock.now();
    this.#open.set(connection, undefined);
    this.idle.push(connection);
    this.owner.countIdle(1);
  }

  #adopt(socket: Socket): void {
    this.#failuresInARow = 0;
    this.#dials.speedUp();
    const connection = new Connection(this.route.url.origin, socket);
    // A connection in use is discarded by its exchange, which hears of the close from undici.
    socket.once("close", () => this.#open.get(connection) ?? this.discard(connection));
    const next = this.#waitingForFresh.shift() ?? this.#waiting.shift();
    if (next) this.#lend(connection, next);
    else this.#rest(connection);
    this.#adjust();
  }

  /** One stray failure costs one request. A request that another dial may yet serve is spared. */
  #dialFailed(failure: Failure): void {
    const down = ++this.#failuresInARow >= FAILURES_UNTIL_DOWN;
    while (this.#unserved() > 0) {
      (this.#waitingForFresh[0] ?? this.#waiting[0])?.stop(failure);
      if (!down) break;
    }
    this.#adjust();
  }

  #unserved(): number {
    return this.#waiting.length + this.#waitingForFresh.length - this.#dials.size;
  }

  /** Dials for waiting requests as far as the pace allows. */
  #grow(): void {
    while (this.#unserved() > 0 && this.#dials.hasRoom(this.#open.size)) {
      const needsFresh = this.#waitingForFresh.length > this.#dials.size;
      if (!needsFresh && this.waitingForCpu > 0) return void this.owner.crowded.add(this);
      const newest = this.#waiting.at(-1) ?? this.#waitingForFresh.at(-1);
      this.#dials.start(newest?.timeoutMs ?? 0);
    }
  }

  /** Grows the pool, or retires it if it has nothing. */
  #adjust(): void {
    this.#grow();
    if (this.#open.size === 0 && this.#dials.size === 0) this.owner.forget(this.route.poolKey);
  }
}

function remove<Item>(items: Item[], item: Item): boolean {
  const index = items.indexOf(item);
  if (index !== -1) items.splice(index, 1);
  return index !== -1;
}
