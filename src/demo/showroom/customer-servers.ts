import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Clock, HOUR } from "../../base/clock.js";
import { CUSTOMERS } from "./customers.js";

/** One loopback server that plays every customer's, each at `/CUSTOMER/ENDPOINT`. */
export async function startCustomerServers(clock: Clock): Promise<{ url: string; close(): void }> {
  const startedAt = Date.now();
  const server = createServer((request, response) => {
    const [, customerId, endpointId] = (request.url ?? "").split("/");
    const customer = CUSTOMERS.find(({ id }) => id === customerId);
    const endpoint = customer?.endpoints.find(({ id }) => id === endpointId);
    request.resume();
    if (!endpoint) return void response.writeHead(404).end();
    const reply = endpoint.reply((startedAt - clock.now()) / HOUR);
    const answer = (): unknown =>
      reply ? response.writeHead(reply.status).end(reply.body) : response.destroy();
    setTimeout(answer, endpoint.usualMs * (0.5 + 2 * Math.random() ** 3));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
