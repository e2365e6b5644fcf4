import assert from "node:assert/strict";
import { compareWithSingle } from "../rig/control.mjs";
import { MILLION, TIMED } from "../rig/filled.mjs";
import { startFresh } from "../rig/installation.mjs";
import { loadOn, prepareLoad } from "../rig/load.mjs";
import { startBlackHole } from "../rig/receiver.mjs";
import { against } from "../rig/table.mjs";
import { addTenants, tenantIds } from "../rig/tenants.mjs";
import { alternate, forEach, range } from "../rig/timing.mjs";

async function compareOthers(context, node) {
  const load = loadOn(node, context);
  const control = await compareWithSingle(context, "the others' throughput", load, 0.9);
  const loads = [loadOn(node, context, TIMED), await prepareLoad(control, context, TIMED)];
  const measures = loads.map(({ latency }) => latency);
  const [ours, plain] = await alternate(measures, { ...context, warmUps: 1 });
  const detail = against(ours.p99, plain.p99, " ms");
  context.atMost("the others' p99, over a control's", ours.p99 / plain.p99, 2, "×", detail);
  await node.takeTurn();
}

export const hanging = {
  name: "hanging",
  about: "The others' throughput and p99 while 100 endpoints hang",
  async run(context) {
    const [node, blackHole] = [await startFresh(context), await startBlackHole()];
    // The longest deadline, so that they hang throughout and no circuit opens.
    const stuck = { prefix: "stuck", settings: { url: blackHole.url, timeout_seconds: 60 } };
    for (const shape of [{}, TIMED, stuck]) await addTenants(node, context.receiver, shape);
    await forEach(tenantIds(stuck), (tenant) => {
      const events = range(context.scaled(200)).map(() => ({ tenant, type: "stuck", data: {} }));
      return node.api("POST", "/events/batch", { events });
    });
    await blackHole.untilHolding(100);
    await compareOthers(context, node);
    await blackHole.untilHolding(100);
  },
};

export const pending = {
  name: "pending",
  about: "The same while one endpoint, which hangs, has a million deliveries pending",
  needs: "backlog",
  async run(context) {
    const node = await context.filled.installation.start();
    await context.filled.blackHole.untilHolding(1);
    await compareOthers(context, node);
    assert.equal((await node.api("GET", "/overview")).backlog.pending, context.scaled(MILLION));
  },
};
