import { type Dispatcher, errors } from "undici";
import type { Clock, Timer } from "../base/clock.js";
import { Answer } from "./answer.js";
import type { Connection } from "./connection.js";
import { errorCode, Failure, failureFrom, resultOf, TIMED_OUT } from "./failure.js";
import type { SendResult } from "./outcome.js";

/** What an exchange needs of its pool. */
export interface Lender {
  release(connection: Connection): void;
  discard(connection: Connection): void;
  awaitFresh(exchange: Exchange): void;
  withdraw(exchange: Exchange): void;
}

const STALE_SOCKET_CODES = new Set(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE", "ETIMEDOUT"]);
const NOT_HTTP = new Failure("connection_failed", "The answer is not valid HTTP/1.1");
const UNASKED_INTERIM = new Failure(
  "connection_failed",
  "The receiver sent 100 Continue or 101 Switching Protocols, which the request did not ask for",
);

/**
 * One request, from its wait for a connection to its result. It has undici's raw callbacks, since
 * the newer ones parse every header of every answer. Those run inside undici's one shared parser,
 * so whatever may start another request is put off to the next tick.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #deadline: Timer;
  readonly #endsAt: number;
  #connection: Connection | undefined;
  #answerBegan = false;
  #answer: Answer | undefined;
  #finished = false;

  constructor(
    private readonly pool: Lender,
    private readonly request: Dispatcher.DispatchOptions,
    readonly timeoutMs: number,
    private readonly clock: Clock,
    private readonly done: (result: SendResult) => void,
    private readonly onSent?: () => void,
  ) {
    this.#endsAt = clock.now() + timeoutMs;
    this.#deadline = clock.after(timeoutMs, () => this.stop(TIMED_OUT));
  }

  start(connection: Connection): void {
    this.#connection = connection;
    // After a freeze, a connection may open before the overdue timer has its turn.
    if (this.clock.now() > this.#endsAt) this.stop(TIMED_OUT);
    else connection.dispatch(this.request, this);
  }

  /** Ends it now. A final status that has arrived still decides the outcome. */
  stop(failure: Failure): void {
    if (!this.#finish()) return;
    if (this.#connection) this.pool.discard(this.#connection);
    else this.pool.withdraw(this);
    process.nextTick(this.done, this.#answer?.result() ?? resultOf(failure));
  }

  /** undici calls it just before it writes the request. */
  onConnect(): void {
    this.onSent?.();
  }

  onResponseStarted(): void {
    this.#answerBegan = true;
  }

  onHeaders(statusCode: number, rawHeaders: Buffer[]): boolean {
    if (statusCode >= 200) this.#answer = new Answer(statusCode, rawHeaders);
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (this.#answer?.add(chunk) !== false) return true;
    // Enough of the body: end as the deadline would, with the status deciding.
    process.nextTick(() => this.stop(TIMED_OUT));
    return false;
  }

  onComplete(): void {
    process.nextTick(Exchange.#completed, this);
  }

  onError(error: Error): void {
    process.nextTick(() => this.#failed(error));
  }

  static #completed(exchange: Exchange): void {
    const connection = exchange.#connection;
    const answer = exchange.#answer;
    if (!connection || !answer || !exchange.#finish()) return;
    exchange.pool.release(connection);
    exchange.done(answer.result());
  }

  #failed(error: Error): void {
    const connection = this.#connection;
    if (this.#finished || !connection) return;
    if (connection.mayBeStale && !this.#answerBegan && STALE_SOCKET_CODES.has(errorCode(error))) {
      // A fresh connection is never stale, so this happens once at most.
      this.#connection = undefined;
      this.pool.awaitFresh(this);
      this.pool.discard(connection);
    } else {
      this.stop(this.#explain(connection.firstError ?? error, connection));
    }
  }

  #explain(error: Error, connection: Connection): Failure {
    if (error instanceof errors.HTTPParserError) return NOT_HTTP;
    // undici drops the socket itself, in the middle of an answer, for these two statuses alone.
    const dropped = error instanceof errors.SocketError && !connection.endedByReceiver;
    if (dropped && this.#answerBegan) return UNASKED_INTERIM;
    // In TLS 1.3, a receiver's objection to the handshake comes after the client thinks it done.
    return errorCode(error).startsWith("ERR_SSL_")
      ? failureFrom("tls_failed", "TLS failed", error)
      : failureFrom("connection_failed", "The request failed", error);
  }

  #finish(): boolean {
    if (this.#finished) return false;
    this.#finished = true;
    this.#deadline.cancel();
    return true;
  }
}
