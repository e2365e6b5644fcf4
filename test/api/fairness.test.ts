import { describe, expect, it } from "vitest";
import { hang, startReceiver } from "../support/receiver.js";
import { startServiceOnManualClock } from "../support/service.js";

// The clock stands still, so nothing that hangs ever times out: whatever arrives did not wait for it.
describe("endpoints that hang under a flood", () => {
  it("hold up no other endpoint, on the same host or of the same tenant", async () => {
    const { api } = await startServiceOnManualClock();
    const receiver = await startReceiver(({ url }) => (url.endsWith("/hangs") ? undefined : 204));
    const [flooding, calm] = [await api.newTenant(), await api.newTenant()];
    for (let count = 0; count < 20; count++)
      await flooding.addEndpoint({ url: `${receiver.url}/hangs` });
    await flooding.publishMany(500);
    await receiver.nth(20 * 16);

    for (const tenant of [flooding, calm]) {
      const { id } = await tenant.addEndpoint({ url: receiver.url });
      const published = await tenant.publishMany(100);
      await receiver.until((requests) => {
        const arrived = new Set(
          requests.slice(20 * 16).map(({ headers }) => headers["webhook-id"]),
        );
        return published.every((eventId) => arrived.has(eventId));
      });
      expect(await tenant.deliveries({ endpoint_id: id })).toHaveLength(100);
    }
    expect(receiver.requests.filter(({ url }) => url.endsWith("/hangs"))).toHaveLength(20 * 16);
  });

  it("never make a publisher wait or be refused", async () => {
    const { api } = await startServiceOnManualClock();
    const receiver = await startReceiver(hang);
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    expect(await tenant.publishMany(6000)).toHaveLength(6000);
    await receiver.nth(16);
    expect(receiver.requests).toHaveLength(16);
  });
});
