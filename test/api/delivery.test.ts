import { describe, expect, it } from "vitest";
import { judges } from "../support/manual-verifiers.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

describe.each(Object.entries(judges))("an endpoint with the %s profile", (profile, judge) => {
  it("gets a published event that its receivers verify, and history shows it", async () => {
    const { api } = await startService();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    const endpoint = await tenant.addEndpoint({ url: receiver.url, profile, event_types: ["*"] });

    const event = await tenant.publish({ total: 12.5 });
    const request = await receiver.nth(1);

    expect(event.deliveries).toBe(1);
    expect(() => judge(request, endpoint.secret)).not.toThrow();
    expect(request.json.data).toEqual({ total: 12.5 });
    expect(request.headers["content-type"]).toBe("application/json");
    expect(request.headers["user-agent"]).toMatch(/^Waybill\//);
    expect(await tenant.untilDelivery(event.id, { status: "succeeded" })).toMatchObject({
      endpoint_id: endpoint.id,
      attempt_count: 1,
      kind: "first",
      last_status_code: 204,
      next_attempt_at: null,
      request_body: request.body.toString(),
      attempts: [{ number: 1, outcome: "succeeded", status_code: 204, error_message: null }],
    });
  });
});

it("sends to a URL that is within its limit only before it is percent-encoded", async () => {
  const { api } = await startService();
  const receiver = await startReceiver();
  const tenant = await api.newTenant();
  await tenant.addEndpoint({ url: `${receiver.url}?q=${"票".repeat(250)}` });
  await tenant.publish();
  await tenant.untilNonePending();
  expect(await tenant.deliveries()).toMatchObject([{ status: "succeeded" }]);
});
