import type { Socket } from "node:net";
import { Client, type Dispatcher } from "undici";
import { MINUTE } from "../base/clock.js";

// Not undici's SocketError, on which it would ask for a socket again, without end.
const GONE = Object.assign(new Error("The socket has closed"), { code: "EPIPE" });

/** One checked socket, which carries one request at a time. It never reconnects. */
export class Connection {
  /** False until it has carried a request or sat idle, after which the receiver may have left. */
  mayBeStale = false;
  idleSince = 0;
  /** undici reports the last error, which after a TLS alert is only that the socket closed. */
  firstError: Error | undefined;
  readonly #client: Client;

  constructor(
    origin: string,
    private readonly socket: Socket,
  ) {
    socket.once("error", (error) => {
      this.firstError = error;
    });
    this.#client = new Client(origin, {
      // undici asks again after the socket has closed, and stalls if it is answered synchronously.
      connect: (_, connected) =>
        process.nextTick(() => {
          if (this.usable) connected(null, socket);
          else connected(GONE, null);
        }),
      // The exchange's one deadline stands in for both.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: MINUTE,
      maxHeaderSize: 64 * 1024,
    });
  }

  /** Bytes that came before the request would be taken for its answer. */
  get usable(): boolean {
    return !this.socket.destroyed && this.socket.readableLength === 0;
  }

  get endedByReceiver(): boolean {
    return this.socket.readableEnded;
  }

  dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    this.#client.dispatch(request, handler);
  }

  destroy(): void {
    this.#client.destroy(null, () => {});
    this.socket.destroy();
  }
}
