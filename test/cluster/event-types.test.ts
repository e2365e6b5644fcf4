import { describe, expect, it } from "vitest";
import { DAY } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { assertMatchesCatalogue } from "../support/catalogue.js";
import { ManualClock } from "../support/manual-clock.js";
import { startNode } from "../support/nodes.js";
import { INVOICE_PAID, UNCHECKED } from "../support/own-types.js";
import { freshDatabase, hasPostgres, openSession } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { startReceiver } from "../support/receiver.js";
import type { ServiceOptions } from "../support/service.js";

async function setUp(options?: ServiceOptions) {
  const url = await freshDatabase();
  const { api } = await startNode(url, options);
  const session = await openSession(url);
  const tenant = await api.newTenant("acme");
  await api.ok("PUT", "/event-types/invoice.paid", INVOICE_PAID);
  async function publish(
    data: string,
    type = "invoice.paid",
    to = "acme",
    key?: string,
  ): Promise<string> {
    const { rows } = await session.query("SELECT waybill.publish($1, $2, $3, NULL, $4) AS id", [
      to,
      type,
      data,
      key,
    ]);
    return rows[0].id;
  }
  const drained = () =>
    eventually(async () => expect(await query(url, "SELECT FROM waybill.outbox")).toEqual([]));
  return { url, api, session, tenant, publish, drained };
}

describe.skipIf(!hasPostgres)("the platform's own types, on PostgreSQL", () => {
  it("hold on a busy node as soon as another has answered", async () => {
    const { url, api, tenant } = await setUp();
    const other = (await startNode(url)).api;
    const publish = async () =>
      (await other.call("POST", `${tenant.path}/events`, { type: "invoice.paid", data: {} }))
        .status;
    for (const [definition, status] of [
      [UNCHECKED, 202],
      [INVOICE_PAID, 422],
      [UNCHECKED, 202],
    ] as const) {
      let isAnswered = false;
      const change = api.ok("PUT", "/event-types/invoice.paid", definition).finally(() => {
        isAnswered = true;
      });
      while (!isAnswered) await publish();
      await change;
      expect(await publish()).toBe(status);
    }
  });

  it("let SQL publish a built-in name while it is taken", async () => {
    const { api, tenant, publish, drained } = await setUp();
    await api.ok("PUT", "/event-types/task.failed", UNCHECKED);
    const id = await publish("{}", "task.failed");
    await drained();
    expect(await api.all(`${tenant.path}/events`)).toMatchObject([{ id, type: "task.failed" }]);
    await api.ok("DELETE", "/event-types/task.failed");
    await expect(publish("{}", "task.failed")).rejects.toMatchObject({ code: "42939" });
  });

  it("keep an outbox event that fails as rejected, and tell the operator once", async () => {
    const { url, api, session, tenant, publish, drained } = await setUp();
    await startNode(url);
    const pager = await startReceiver();
    const operator = await api.newTenant("@operator");
    await operator.addEndpoint({ url: pager.url });
    await session.query("BEGIN");
    const before = await publish('{"total": 1}');
    const bad = await publish('{"total": "1", "n": 1.10}');
    const keyed = await publish("{}", "invoice.paid", "acme", "key");
    const after = await publish('{"total": 2}');
    await session.query("COMMIT");
    await drained();

    expect(await api.all(`${tenant.path}/events`)).toMatchObject([{ id: after }, { id: before }]);
    const error = { code: "schema_violation", message: expect.stringContaining("data.total") };
    expect(await api.all("/rejected-events?limit=1&tenant=acme&type=invoice.paid")).toMatchObject([
      { id: keyed, idempotency_key: "key", error },
      { id: bad, tenant: "acme", type: "invoice.paid", error },
    ]);
    expect((await api.call("GET", "/rejected-events")).text).toContain('{"total": "1", "n": 1.10}');
    expect(await api.all("/rejected-events?type=other")).toEqual([]);

    await pager.nth(2);
    const raised = pager.requests.map(({ json }) => json);
    for (const { type, data } of raised) assertMatchesCatalogue(type, data);
    expect(raised).toContainEqual(
      expect.objectContaining({
        type: "waybill.outbox.rejected",
        data: {
          tenant_id: "acme",
          rejected_event_id: bad,
          rejected_event_type: "invoice.paid",
          code: "schema_violation",
        },
      }),
    );
    expect(await api.all(`${operator.path}/events`)).toHaveLength(2);
  });

  it("page large rejected events, and erase them with their tenant or by age", async () => {
    const clock = new ManualClock(Date.now());
    const { url, api, publish, drained } = await setUp({ clock });
    await api.newTenant("other");
    const large = JSON.stringify({ text: "x".repeat(3 * 2 ** 20) });
    const ids = [await publish(large, "invoice.paid", "other"), await publish(large)];
    await drained();
    expect((await api.ok("GET", "/rejected-events")).data).toHaveLength(1);
    expect((await api.all("/rejected-events")).map(({ id }) => id).reverse()).toEqual(ids);

    const kept = () => query(url, "SELECT id FROM waybill.outbox_rejected");
    await api.ok("DELETE", "/tenants/acme");
    await eventually(async () => expect(await kept()).toEqual([{ id: ids[0] }]));
    clock.advance(31 * DAY);
    await eventually(async () => expect(await kept()).toEqual([]));
  });
});
