import { expect, test } from "vitest";
import { Waybill } from "../../src/client/index.js";
import { startService } from "../support/service.js";

test("the client reports credits, and reads them and their settings", async () => {
  const { api } = await startService();
  const { credits, tenants } = new Waybill({ url: api.url, key: api.key });
  await tenants.put("acme");
  await credits.putSettings("acme", { thresholds: [10, 20] });
  const balance = { cycle_id: "march", granted: 100 };

  const silent = await credits.report("acme", { ...balance, consumed: 10 }, { silent: true });
  const spoken = await credits.report("acme", { ...balance, consumed: 20 });

  expect(silent.events).toEqual([]);
  expect(spoken.events).toMatchObject([{ type: "credit.threshold_reached" }]);
  expect(await credits.getSettings("acme")).toMatchObject({ thresholds: [10, 20] });
  expect(await credits.get("acme")).toMatchObject({ remaining: 80 });
  expect((await credits.listCycles("acme").page()).data).toMatchObject([balance]);
});
