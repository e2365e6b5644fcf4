import { describe, expect, it, onTestFinished } from "vitest";
import { eventually, TenantApi } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { serveNode, startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres, openSession, ownCluster } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { hang, startReceiver } from "../support/receiver.js";
import { startRelay } from "../support/relay.js";

const EVENT = { type: "invoice.paid", data: {} };

/** A node in its own process, with one attempt in flight that may last a minute. */
async function nodeWithSlowAttempt(url: string) {
  const node = await serveNode(url);
  const receiver = await startReceiver((_, count) => (count === 1 ? undefined : 204));
  const tenant = await node.api.newTenant();
  await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
  const event = await tenant.publish();
  return { node, receiver, tenant, event, request: await receiver.nth(1) };
}

describe.skipIf(!hasPostgres)("faults on a shared database", () => {
  it("a killed node's attempt is made again by another, whose clock is a day ahead", async () => {
    const url = await freshDatabase();
    const { node, receiver, tenant, event } = await nodeWithSlowAttempt(url);
    await node.end("SIGKILL");
    const clock = new ManualClock(Date.now() + 86_400_000);
    const { api } = await startNode(url, { beatMs: 100, clock });
    expect((await receiver.nth(2)).headers["webhook-id"]).toBe(event.id);
    await new TenantApi(api, tenant.id).untilDelivery(event.id, {
      status: "succeeded",
      attempt_count: 1,
    });
  });

  it("a live node keeps a slow attempt for longer than a lease, also while it stops", async () => {
    const url = await freshDatabase();
    const { node, receiver, tenant, event, request } = await nodeWithSlowAttempt(url);
    const { api } = await startNode(url);
    const stopped = node.end("SIGTERM");
    await eventually(async () =>
      expect(await query(url, "SELECT FROM waybill.nodes WHERE beats > 12")).toHaveLength(2),
    );
    request.response.end();
    expect(await stopped).toBe(0);
    await new TenantApi(api, tenant.id).untilDelivery(event.id, { status: "succeeded" });
    expect(receiver.requests).toHaveLength(1);
    expect(await query(url, "SELECT FROM waybill.nodes")).toHaveLength(1);
  });

  it("a frozen node's late result is discarded, and it joins again", async () => {
    const url = await freshDatabase();
    const { node, receiver, tenant, event, request } = await nodeWithSlowAttempt(url);
    node.child.kill("SIGSTOP");
    const other = await startNode(url, { beatMs: 100 });
    await receiver.nth(2);
    await other.stop();
    request.response.writeHead(500).end();
    node.child.kill("SIGCONT");
    await node.untilOutput(/taken for dead/);

    await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
    const { attempts } = await tenant.untilDelivery(event.id, { status: "succeeded" });
    expect(attempts).toMatchObject([{ status_code: 204 }]);
  });

  it("a commit whose answer is lost is delivered, and the attempt in flight is left alone", async () => {
    const relay = await startRelay(await freshDatabase());
    onTestFinished(relay.close);
    const { api } = await startNode(relay.url);
    const receiver = await startReceiver(hang);
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
    await tenant.publish();
    const slow = await receiver.nth(1);

    // A connection that has kept the statement sends only its values.
    relay.loseNextAnswerTo("unanswered-key");
    const publish = () =>
      api.call("POST", `${tenant.path}/events`, EVENT, { "idempotency-key": "unanswered-key" });
    expect((await publish()).status).toBe(503);
    const { body: lost } = await publish();
    expect((await receiver.nth(2)).headers["webhook-id"]).toBe(lost.id);
    for (const { response } of [slow, await receiver.nth(2)]) response.end();
    await tenant.untilNonePending();
    expect(receiver.requests).toHaveLength(2);
  });

  it("a claim that lands after its node has given it up is freed", async () => {
    const url = await freshDatabase();
    const relay = await startRelay(url);
    onTestFinished(relay.close);
    const { api } = await startNode(relay.url);
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const land = relay.holdNext("INSERT INTO waybill.pending");
    expect((await api.call("POST", `${tenant.path}/events`, EVENT)).status).toBe(503);
    const claims = () => query(url, "SELECT claim::int FROM waybill.nodes");
    await eventually(async () => expect(await claims()).toEqual([{ claim: 2 }]));
    land();
    await receiver.nth(1);
  });

  it("a commit that a frozen node left half sent is undone", async () => {
    const url = await freshDatabase();
    const { api } = await startNode(url);
    const tenant = await api.newTenant();
    const [frozen, platform] = [
      await openSession(`${url}?application_name=waybill`),
      await openSession(url),
    ];
    await platform.query("BEGIN; SELECT pg_current_xact_id()");
    const { connection } = frozen;
    connection.parse(
      { name: "", text: "UPDATE waybill.tenants SET version = version", types: [] },
      true,
    );
    connection.bind({}, true);
    connection.execute({}, true);
    await new Promise((resolve) => frozen.once("end", resolve));
    await api.ok("PUT", tenant.path, { name: "Acme" });
    expect((await platform.query("COMMIT")).command).toBe("COMMIT");
  });

  it("while the database is away, publishers get 503, and then all resumes", async () => {
    const cluster = await ownCluster();
    const { api, server } = await startNode(cluster.url);
    const receiver = await startReceiver((_, count) => (count === 1 ? undefined : 204));
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
    await tenant.publish();
    const { response } = await receiver.nth(1);
    const statusOf = async (path: string) => (await fetch(server.url + path)).status;

    await cluster.crash();
    response.end();
    const refused = await api.call("POST", `${tenant.path}/events`, EVENT);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
    expect([await statusOf("/healthz"), await statusOf("/readyz")]).toEqual([200, 503]);

    await cluster.restart();
    await eventually(async () => expect(await statusOf("/readyz")).toBe(200));
    await tenant.publish();
    await tenant.untilNonePending();
    expect(receiver.requests).toHaveLength(2);
  });
});
