import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { watchArrivals } from "./test-support.mjs";

const RATE = 40;
const CAP = 3;
const RESOURCES = ["a", "b", "c", "d"];
/** All publishers together stay a little above the rate, so that there is always a backlog. */
const PAUSE_MS = 80;

/** A receiver that parses each event, and leaves the answer to `onEvent`. */
async function serveLoopback(onEvent) {
  const server = createServer(async (request, response) => {
    const event = await json(request).catch(() => undefined);
    if (event) onEvent(event, response);
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** A tenant with an ordered, a paced and a capped endpoint, whose receivers judge what they see. */
export async function startLimitedTenant(nodes) {
  const published = new Map(RESOURCES.map((resource) => [resource, 0]));
  const acknowledged = new Map(published);
  const [paced, capped] = [new Set(), new Set()];
  const arrivals = watchArrivals();
  let [requests, outOfOrder, open, mostOpen] = [0, 0, 0, 0];

  const endpoints = [
    {
      ordered: true,
      retry_schedule: Array(20).fill(0.1),
      // An event may come again, but never before the one in front has been acknowledged.
      url: await serveLoopback(({ resource_id: resource, data }, response) => {
        const expected = acknowledged.get(resource) ?? 0;
        if (data.number > expected) outOfOrder++;
        const fails = ++requests % 10 === 0;
        if (!fails && data.number === expected) acknowledged.set(resource, expected + 1);
        response.writeHead(fails ? 500 : 204).end();
      }),
    },
    {
      rate_limit: RATE,
      url: await serveLoopback(({ id }, response) => {
        arrivals.note();
        paced.add(id);
        response.end();
      }),
    },
    {
      max_in_flight: CAP,
      timeout_seconds: 5,
      url: await serveLoopback(({ id }, response) => {
        mostOpen = Math.max(mostOpen, ++open);
        capped.add(id);
        setTimeout(() => {
          open--;
          response.end();
        }, 20);
      }),
    },
  ];
  await nodes[0].api("PUT", "/tenants/limited", "{}");
  for (const endpoint of endpoints) {
    await nodes[0].api("POST", "/tenants/limited/endpoints", endpoint);
  }

  /** Each event goes to the next node, once the one before it has been accepted. */
  async function publishTo(resource, isOver) {
    for (let [number, calls] = [0, 0]; !isOver(); published.set(resource, ++number)) {
      const body = JSON.stringify({ type: "limited", resource_id: resource, data: { number } });
      const key = `${resource}${number}`;
      for (let status = 0; status !== 202; await sleep(PAUSE_MS)) {
        const node = nodes[calls++ % nodes.length];
        status = (await node.tryToPublish("limited", body, key, 1000))?.status;
      }
    }
  }

  const total = (counts) => [...counts.values()].reduce((a, b) => a + b);
  return {
    publish: (isOver) => Promise.all(RESOURCES.map((it) => publishTo(it, isOver))),
    /** Prints what the receivers saw, and gives whether every promise held. */
    report() {
      const lost = 3 * total(published) - total(acknowledged) - paced.size - capped.size;
      const burst = Math.ceil(arrivals.largestBurst(RATE));
      console.log(
        `limits: ${total(published)} accepted, ${lost} lost, ${outOfOrder} out of order, ` +
          `a burst of ${burst} at ${RATE} a second, ${mostOpen} open of ${CAP}`,
      );
      return lost === 0 && outOfOrder === 0 && burst <= RATE && mostOpen <= CAP;
    },
  };
}
