import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createSecureServer, type ServerOptions } from "node:https";
import {
  type AddressInfo,
  createServer as createTcpServer,
  type Server,
  type Socket,
} from "node:net";
import { onTestFinished } from "vitest";
import { type Dialler, directDialler } from "../../src/egress/dialler.js";
import { Egress, type EgressOptions, type SendResult } from "../../src/egress/egress.js";
import { Guard } from "../../src/egress/guard.js";
import { parseTrustedDestination } from "../../src/egress/trust.js";
import { ManualClock } from "./manual-clock.js";

export const TIMEOUT_MS = 10_000;

export function guardTrusting(...entries: string[]) {
  return new Guard(entries.map(parseTrustedDestination));
}

export function codedError(code: string) {
  return Object.assign(new Error(code), { code });
}

/** Resolves once a condition holds, which it checks after each turn of the event loop. */
export async function turnsUntil(condition: () => boolean) {
  while (!condition()) await new Promise(setImmediate);
}

async function listen(server: Server, scheme: string) {
  const open = new Set<Socket>();
  const counts = { accepted: 0 };
  server.on("connection", (socket) => {
    counts.accepted++;
    open.add(socket);
    socket.on("error", () => {}).on("close", () => open.delete(socket));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of open) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `${scheme}://127.0.0.1:${port}`, open, counts };
}

export function httpListener(handler: RequestListener = (_, response) => response.end("ok")) {
  return listen(createServer({ keepAliveTimeout: 0 }, handler), "http");
}

export function httpsListener(
  options: ServerOptions,
  handler: RequestListener = (_, response) => response.end("ok"),
) {
  return listen(createSecureServer(options, handler), "https");
}

/** Calls `answer` for each request, with the socket and the request's number on that socket. */
export function rawListener(answer: (socket: Socket, turn: number) => void) {
  const server = createTcpServer((socket) => {
    let turn = 0;
    socket.on("data", (bytes) => bytes.includes("POST /") && answer(socket, ++turn));
  });
  return listen(server, "http");
}

/** Records the address that it is asked for, and dials loopback whatever that is. */
export function loopbackDialler(dialled: string[] = []): Dialler {
  return (address, port, signal) => {
    dialled.push(address);
    return directDialler("127.0.0.1", port, signal);
  };
}

/** Dials loopback, and records each socket. */
export function recordingDialler(sockets: Socket[]): Dialler {
  return async (address, port, signal) => {
    const socket = await loopbackDialler()(address, port, signal);
    sockets.push(socket);
    return socket;
  };
}

/** An `Egress` on a manual clock that knows only `names` and can reach only loopback. */
export function egressRig({
  trust = ["127.0.0.1"],
  names = {},
  ...options
}: Partial<EgressOptions> & { trust?: string[]; names?: Record<string, string[]> } = {}) {
  const clock = new ManualClock();
  const dialled: string[] = [];
  const egress = new Egress({
    guard: guardTrusting(...trust),
    clock,
    resolver: { resolve: async (name) => names[name] ?? Promise.reject(codedError("ENOTFOUND")) },
    dialler: loopbackDialler(dialled),
    ...options,
  });
  onTestFinished(() => egress.close());
  function post(
    url: string,
    { tenant = "acme", headers = [] as string[], body = "{}", timeoutMs = TIMEOUT_MS } = {},
  ) {
    const destination = egress.destination(url, tenant, {});
    return new Promise<SendResult>((done) =>
      egress.send({ destination, headers, body: Buffer.from(body), timeoutMs }, done),
    );
  }
  return { egress, clock, dialled, post };
}
