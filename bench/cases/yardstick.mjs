import { startFresh } from "../rig/installation.mjs";
import { prepareLoad } from "../rig/load.mjs";
import { against } from "../rig/table.mjs";
import { alternate } from "../rig/timing.mjs";
import { installBaseline } from "../yardstick/install.mjs";
import { saveResult } from "../yardstick/results.mjs";
import { SCENARIOS } from "../yardstick/scenarios.mjs";

async function compare(name, context) {
  const { store, yardstickRounds: rounds, warmUps, seconds } = context;
  const { shape, [store]: target } = SCENARIOS[name];
  const program = installBaseline();
  const nodes = [
    await startFresh(context),
    await startFresh({ ...context, store: "postgres" }, { program }),
  ];
  const loads = [];
  for (const node of nodes) loads.push(await prepareLoad(node, context, shape));
  const throughputs = loads.map((load) => load.throughput);
  await alternate(throughputs, { rounds: warmUps, warmUps: 0 });

  const isLatency = name === "latency";
  const measures = loads.map(
    (load) => () => (isLatency ? load.latency : load.throughput)(1.5 * seconds),
  );
  const medians = await alternate(measures, { rounds, warmUps: 1 });
  const [waybill, baseline] = medians.map(({ rate, p99 }) => rate ?? p99);
  const [what, ratio, unit] = isLatency
    ? ["the baseline's p99 over Waybill's", baseline / waybill, " ms"]
    : ["deliveries a second over the baseline's", waybill / baseline, "/s"];
  const p50 = isLatency ? `; p50 ${against(medians[0].p50, medians[1].p50, unit)}` : "";
  context.atLeast(what, ratio, target, "×", against(waybill, baseline, unit) + p50);
  if (context.scale === 1) saveResult(name, store, { waybill, baseline, ratio, unit });
}

export const YARDSTICK = Object.entries(SCENARIOS).map(([name, { about }]) => ({
  name,
  group: "yardstick",
  about: `${about}, beside the baseline`,
  run: (context) => compare(name, context),
}));
