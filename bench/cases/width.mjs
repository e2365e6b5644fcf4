import { compareWithSingle, LONG } from "../rig/control.mjs";
import { startFresh } from "../rig/installation.mjs";
import { loadOn, prepareLoad } from "../rig/load.mjs";
import { SLOW_MS } from "../rig/receiver.mjs";
import { against, number } from "../rig/table.mjs";
import { alternate } from "../rig/timing.mjs";

const SHARE_OF_SINGLE = 0.8;
const PROFILES = ["standard", "suparse", "pdfscribe", "plainterms"];

export const slow = {
  name: "slow",
  about: "Receivers that take 200 ms, over 1,000 endpoints",
  async run(context) {
    const tenants = context.scaled(1000);
    // nginx's clock counts whole milliseconds.
    const shape = { tenants, manner: "slow", leastSeconds: (SLOW_MS - 2) / 1000 };
    const load = await prepareLoad(await startFresh(context), context, shape);
    const measure = () => load.throughput(LONG * context.seconds);
    const [{ rate }] = await alternate([measure], context);
    context.atLeast(`deliveries over ${number(tenants)} endpoints`, rate, 5000, "/s");
  },
};

export const tenants = {
  name: "tenants",
  about: "Throughput over 10,000 tenants",
  async run(context) {
    const count = context.scaled(10_000);
    const load = await prepareLoad(await startFresh(context), context, { tenants: count });
    await compareWithSingle(context, `${number(count)} tenants`, load, SHARE_OF_SINGLE);
  },
};

export const profiles = {
  name: "profiles",
  about: "Throughput in each of the four profiles",
  async run(context) {
    const node = await startFresh(context);
    const measures = [];
    for (const profile of PROFILES) {
      const shape = { prefix: profile, settings: { profile, event_types: ["*"] } };
      measures.push((await prepareLoad(node, context, shape)).throughput);
    }
    const [single, ...others] = await alternate(measures, { ...context, warmUps: 2 });
    context.note("standard, which is single", single.rate, "/s");
    for (const [index, { rate }] of others.entries()) {
      const [what, detail] = [
        `${PROFILES[index + 1]}, over single`,
        against(rate, single.rate, "/s"),
      ];
      context.atLeast(what, rate / single.rate, SHARE_OF_SINGLE, "×", detail);
    }
  },
};

export const history = {
  name: "history",
  about: "Throughput with a million events in history",
  needs: "history",
  async run(context) {
    const load = loadOn(await context.filled.installation.start(), context);
    await compareWithSingle(context, "with a full history", load, SHARE_OF_SINGLE);
  },
};
