import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { eventually, TenantApi } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { type Received, startReceiver } from "../support/receiver.js";

const idOf = ({ headers }: Received) => headers["webhook-id"];

/** One tenant, as each of two nodes serves it. */
async function twoNodes() {
  const url = await freshDatabase();
  const [a, b] = await Promise.all([startNode(url), startNode(url)]);
  const onA = await a.api.newTenant();
  return { a, b, onA, onB: new TenantApi(b.api, onA.id), receiver: await startReceiver() };
}

describe.skipIf(!hasPostgres)("nodes that share a database", () => {
  it("follow a new endpoint, an edit, a rotation and a disabling from the moment it is answered", async () => {
    const { a, onA, onB, receiver } = await twoNodes();
    expect((await onB.publish()).deliveries).toBe(0);
    const endpoint = await onA.addEndpoint({ url: receiver.url });
    expect((await onB.publish()).deliveries).toBe(1);
    await receiver.nth(1);

    await a.api.ok("PATCH", endpoint.path, { url: `${receiver.url}/moved` });
    await onB.publish();
    expect((await receiver.nth(2)).url).toBe("/hooks/moved");

    const { secret } = await a.api.ok("POST", `${endpoint.path}/rotate-secret`, {
      overlap_seconds: 0,
    });
    await onB.publish();
    const { body, headers } = await receiver.nth(3);
    expect(() => new Webhook(secret).verify(body, headers as never)).not.toThrow();
    expect(() => new Webhook(endpoint.secret).verify(body, headers as never)).toThrow();

    await a.api.ok("PATCH", endpoint.path, { enabled: false });
    expect((await onB.publish()).deliveries).toBe(0);
  });

  it("apply an edit to deliveries that another node has already claimed", async () => {
    const { a, onA, onB, receiver } = await twoNodes();
    const endpoint = await onA.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
    await onB.publishMany(100);
    await onB.untilNonePending();

    // The endpoint has earned the right to have deliveries ready in memory. Now it stops answering.
    receiver.respond = () => undefined;
    await onB.publishMany(1000);
    await a.api.ok("PATCH", endpoint.path, { headers: { "x-edition": "2" } });
    const answeredAt = Date.now();
    receiver.respond = () => 204;
    for (const { response } of receiver.requests) if (!response.headersSent) response.end();
    await onB.untilNonePending();

    const stale = receiver.requests.slice(100).filter(({ headers }) => !headers["x-edition"]);
    expect(stale.length).toBeLessThan(1000);
    for (const request of stale) {
      const [{ id }] = await onB.deliveries({ event_id: `${idOf(request)}` });
      const [attempt] = (await onB.delivery(id)).attempts;
      expect(Date.parse(attempt.started_at)).toBeLessThanOrEqual(answeredAt);
    }
  });

  it("refuse a key from the moment that its revocation is answered", async () => {
    const { a, b, onA } = await twoNodes();
    const { id, key } = await a.api.ok("POST", `${onA.path}/keys`, { role: "reader" });
    const read = () => b.api.as(key).call("GET", `${onA.path}/endpoints`);
    expect((await read()).status).toBe(200);
    await Promise.all([a.api.ok("DELETE", `${onA.path}/keys/${id}`), read(), read()]);
    expect((await read()).status).toBe(401);
  });

  it("make one event of calls that race with one idempotency key", async () => {
    const { a, b, onA, receiver } = await twoNodes();
    await onA.addEndpoint({ url: receiver.url });
    for (let round = 0; round < 20; round++) {
      const call = [
        `${onA.path}/events`,
        { type: "a.b", data: {} },
        { "idempotency-key": `k${round}` },
      ] as const;
      const answers = await Promise.all([a, b, a, b].map(({ api }) => api.ok("POST", ...call)));
      expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
    }
    await onA.untilNonePending();
    expect(receiver.requests).toHaveLength(20);
  });

  it("share a backlog that an api node never touches, and send nothing twice", async () => {
    const url = await freshDatabase();
    const { api } = await startNode(url, { role: "api" });
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const ids = await tenant.publishMany(3000);
    expect(await query(url, "SELECT DISTINCT claim::int FROM waybill.pending")).toEqual([
      { claim: 0 },
    ]);
    expect(receiver.requests).toEqual([]);

    const workers = await Promise.all([1, 2, 3].map(() => startNode(url, { role: "worker" })));
    await tenant.untilNonePending();
    expect(receiver.requests.map(idOf).sort()).toEqual(ids.sort());
    expect((await workers[0].api.call("GET", tenant.path)).status).toBe(404);
    expect((await fetch(`${workers[0].server.url}/readyz`)).status).toBe(200);
  });

  it("wake a worker by a hint, without waiting for its survey", async () => {
    const url = await freshDatabase();
    const clock = new ManualClock();
    const { api } = await startNode(url, { role: "api", clock });
    await startNode(url, { role: "worker", clock });
    const listeners =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%' AND state = 'idle'";
    await eventually(async () => expect(await query(url, listeners)).toHaveLength(1));
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const { id } = await tenant.publish();
    await receiver.until((requests) => requests.length > 0);
    expect(idOf(receiver.requests[0])).toBe(id);
  });
});
