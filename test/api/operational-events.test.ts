import { expect, test } from "vitest";
import { TenantApi } from "../support/api.js";
import { assertMatchesCatalogue } from "../support/catalogue.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

async function setUp(operatorStatus = 204) {
  const { api } = await startService();
  const [broken, pager] = [
    await startReceiver(() => 500),
    await startReceiver(() => operatorStatus),
  ];
  const operator = await api.newTenant("@operator");
  await operator.addEndpoint({ url: pager.url, retry_schedule: [] });
  const tenant = await api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: broken.url, retry_schedule: [0.1] });
  return { api, operator, pager, tenant, endpoint };
}

test("a delivery that runs out of attempts is told to the operator, and a failed test is not", async () => {
  const { api, operator, pager, tenant, endpoint } = await setUp();
  await api.ok("POST", `${endpoint.path}/test`);
  await tenant.untilNonePending();
  const event = await tenant.publish();
  const delivery = await tenant.untilDelivery(event.id, { status: "failed" });

  const { type, data } = (await pager.nth(1)).json;
  assertMatchesCatalogue(type, data);
  expect(type).toBe("waybill.delivery.failed");
  expect(data).toEqual({
    tenant_id: tenant.id,
    endpoint_id: endpoint.id,
    delivery_id: delivery.id,
    failed_event_id: event.id,
    failed_event_type: "invoice.paid",
    attempt_count: 2,
    outcome: "http_error",
    status_code: 500,
  });
  expect(await api.all(`${operator.path}/events`)).toHaveLength(1);
});

test("an operational event that fails raises no other", async () => {
  const { api, operator, pager, tenant } = await setUp(500);
  await tenant.publish();
  await operator.untilDelivery((await pager.nth(1)).json.id, { status: "failed" });
  expect(await api.all(`${operator.path}/events`)).toHaveLength(1);
});

test("tenants cannot read operational events, and nobody can publish one", async () => {
  const { api, operator, tenant } = await setUp();
  const admin = await tenant.newKey("admin");
  expect(await admin.refused("GET", `${operator.path}/events`)).toMatchObject({ status: 404 });
  const listed = async (caller: typeof api) =>
    (await caller.all("/event-types")).filter(({ name }) => name.startsWith("waybill."));
  expect(await listed(admin)).toEqual([]);
  expect(await listed(api)).not.toEqual([]);

  await expect(operator.publish({}, "waybill.delivery.failed")).rejects.toThrow("Only Waybill");
  await expect(new TenantApi(api, "@other").publish()).rejects.toThrow("404");
  expect(await api.refused("PUT", "/tenants/@other", {})).toMatchObject({ status: 422 });
});
