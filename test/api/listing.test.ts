import { expect, it } from "vitest";
import { listPage } from "../../src/history/listing.js";
import type { DeliveryFilter } from "../../src/store/deliveries.js";
import { ManualClock } from "../support/manual-clock.js";
import { hang, startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

it("a filtered list that is cut short goes on, and misses and repeats nothing", async () => {
  const { api, server } = await startService({ clock: new ManualClock() });
  const [quick, slow] = [await startReceiver(), await startReceiver(hang)];
  const tenant = await api.newTenant();
  const done = await tenant.addEndpoint({ url: quick.url, event_types: ["*"] });
  await tenant.addEndpoint({ url: slow.url, event_types: ["*"] });
  for (const gap of [0, 0, 0, 20, 1, 13]) {
    await tenant.publish({}, "rare");
    await tenant.publishMany(gap);
  }
  await quick.nth(40);
  const { database, directory } = server.services;
  const { ref: tenantRef } = await directory.require(tenant.id);

  async function pagesOf(filter: DeliveryFilter) {
    const pages: string[][] = [];
    let beforeId: string | undefined;
    do {
      const page = await listPage(database, { tenantRef, filter, beforeId, limit: 3 }, [2, 4]);
      pages.push(page.found.map(({ id }) => id));
      beforeId = page.stoppedAtId;
    } while (beforeId);
    return pages;
  }
  const idsOf = async (query: Record<string, string>) =>
    (await tenant.deliveries(query)).map(({ id }) => id);

  const rare = await pagesOf({ eventType: "rare" });
  expect(rare[0]).toEqual([]);
  expect(rare.flat()).toHaveLength(12);
  expect(rare.flat()).toEqual(await idsOf({ event_type: "rare" }));
  const ofEndpoint = await pagesOf({ endpointId: done.id, since: 0 });
  expect(ofEndpoint.flat()).toEqual(await idsOf({ endpoint_id: done.id }));
});

it("deliveries that are cancelled are listed so at once, whether held or waiting", async () => {
  const { api } = await startService({ clock: new ManualClock() });
  const receiver = await startReceiver(hang);
  const tenant = await api.newTenant();
  for (const count of [1, 400]) {
    const endpoint = await tenant.addEndpoint({ url: receiver.url, event_types: ["*"] });
    await tenant.publishMany(count);
    await api.ok("PATCH", endpoint.path, { enabled: false });
    const cancelled = await tenant.deliveries({ status: "cancelled", endpoint_id: endpoint.id });
    expect(cancelled).toHaveLength(count);
  }
});
