import { EventEmitter, on, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import type { VerifiedRequest } from "../profiles/open-envelope.js";
import { verify } from "../profiles/verify.js";

/** A request whose signature is good, and the status that it was answered with. */
export type Arrival = VerifiedRequest & { status: number };

/** A tenant's server on loopback, which verifies each request as a real one would. */
export class DemoReceiver {
  secret = "";
  /** The statuses of the next answers. After them, 204. */
  readonly failures: number[] = [];
  readonly #server = createServer((request, response) => void this.#receive(request, response));
  readonly #events = new EventEmitter().on("error", () => {});
  readonly #arrivals: AsyncIterator<Arrival[]>;

  constructor(
    readonly profile: string,
    signal: AbortSignal,
  ) {
    this.#arrivals = on(this.#events, "arrival", { signal });
  }

  /** Gives its URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/webhooks`;
  }

  /** The next request. It rejects if one fails verification, or if the demo's time is up. */
  async next(): Promise<Arrival> {
    return (await this.#arrivals.next()).value[0];
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { profile, secret } = this;
    try {
      const event = verify({
        profile,
        secret,
        headers: request.headers,
        body: await buffer(request),
      });
      const status = this.failures.shift() ?? 204;
      response.writeHead(status).end();
      this.#events.emit("arrival", { ...event, status });
    } catch (error) {
      response.writeHead(401).end();
      this.#events.emit("error", error);
    }
  }
}
