import { EventEmitter, once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  readonly json: ReturnType<typeof JSON.parse>;
  /** Open until somebody answers. */
  response: ServerResponse;
}

/** Gives a status to answer with, or nothing to leave the request open. */
export type Responder = (request: Received, count: number) => number | undefined;

export const hang: Responder = () => undefined;

/** A loopback receiver that records requests, and closes when the running test ends. */
export async function startReceiver(
  respond: Responder = () => 204,
  tls?: { key: string; cert: string },
) {
  const arrivals = new EventEmitter().setMaxListeners(0);
  const requests: Received[] = [];

  async function receive(message: IncomingMessage, response: ServerResponse) {
    const body = await buffer(message).catch(() => undefined);
    if (!body) return;
    const request = {
      url: message.url ?? "",
      headers: message.headers,
      body,
      response,
      get json() {
        return JSON.parse(body.toString());
      },
    };
    const status = receiver.respond(request, requests.push(request));
    if (status) response.writeHead(status).end();
    arrivals.emit("request");
  }

  const server = tls ? createTlsServer(tls, receive) : createServer(receive);
  server.keepAliveTimeout = 0;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const { port } = server.address() as AddressInfo;
  const receiver = {
    port,
    url: `${tls ? "https" : "http"}://127.0.0.1:${port}/hooks`,
    requests,
    respond,
    async until(isDone: (requests: Received[]) => boolean) {
      while (!isDone(requests)) await once(arrivals, "request");
    },
    /** The request with this number, counted from 1, once it has come. */
    async nth(number: number) {
      await receiver.until(() => requests.length >= number);
      return requests[number - 1] as Received;
    },
  };
  return receiver;
}
