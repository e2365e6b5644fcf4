import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Node } from "./node.js";

export const TENANTS = Array.from({ length: 100 }, (_, index) => `tenant-${index}`);

/** About 1 KB that does not compress away. */
export const DATA = JSON.stringify({ text: randomBytes(750).toString("base64") });

async function listen(listener: RequestListener) {
  const server = createServer(listener);
  server.keepAliveTimeout = 0;
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** A receiver that parses each event, and leaves the answer to `onEvent`. */
export function serveLoopback(
  onEvent: (event: ReturnType<typeof JSON.parse>, response: ServerResponse) => void,
) {
  return listen(async (request, response) => {
    const event = await json(request).catch(() => undefined);
    if (event) onEvent(event, response);
  });
}

/** A receiver that answers 204, after `delayMs` if that is given. */
export function startSink(onEvent: (id: string) => void, delayMs?: () => number) {
  return listen((request, response) => {
    request.resume().on("end", () => {
      onEvent(request.headers["webhook-id"] as string);
      response.statusCode = 204;
      if (delayMs) setTimeout(() => response.end(), delayMs());
      else response.end();
    });
  });
}

export async function mustCall(
  node: Node,
  method: string,
  path: string,
  body: string,
  headers = {},
) {
  const { status, text } = await node.call(method, `/api/v1${path}`, body, headers);
  if (status >= 300) throw new Error(`${method} ${path} got ${status} ${text}`);
}

export async function addTenants(node: Node, url: string) {
  for (const tenant of TENANTS) {
    await mustCall(node, "PUT", `/tenants/${tenant}`, "{}");
    await mustCall(node, "POST", `/tenants/${tenant}/endpoints`, JSON.stringify({ url }));
  }
}

export function inParallel(count: number, work: () => Promise<void>) {
  return Promise.all(Array.from({ length: count }, work));
}
