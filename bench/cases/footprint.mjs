import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { MILLION } from "../rig/filled.mjs";
import { startFresh } from "../rig/installation.mjs";
import { loadOn, prepareLoad } from "../rig/load.mjs";
import { against } from "../rig/table.mjs";
import { alternate, median, millisecondsOf, range } from "../rig/timing.mjs";

const IDLE_MEGABYTES = 150;
export const LOADED_MEGABYTES = 400;

export const start = {
  name: "start",
  about: "From launch to ready, with a million deliveries in history",
  needs: "history",
  async run(context) {
    const node = await context.filled.installation.start();
    async function restart() {
      await node.kill();
      return { ms: await millisecondsOf(node.start) };
    }
    const [{ ms }] = await alternate([restart], { ...context, warmUps: 0 });
    const { data } = await node.api("GET", "/tenants/tenant-1/deliveries?limit=1");
    assert.equal(data.length, 1);
    context.atMost("ready, after kill -9", ms, 1000, " ms");
  },
};

export const memory = {
  name: "memory",
  about: "Resident memory when idle, and at full load with a million pending",
  needs: "backlog",
  async run(context) {
    const node = await context.filled.installation.start();
    await sleep(2000 * context.seconds);
    context.note("just started", node.residentMegabytes(), " MB");
    // V8 gives back what the start took after eight quiet seconds.
    await sleep(13_000 * context.seconds);
    context.atMost("idle", node.residentMegabytes(), IDLE_MEGABYTES, " MB");
    const { throughput } = loadOn(node, context);
    const measure = () => throughput(2 * context.seconds);
    const peak = await node.peakMegabytesDuring(() =>
      alternate([measure], { ...context, warmUps: 2 }),
    );
    assert.equal((await node.api("GET", "/overview")).backlog.pending, context.scaled(MILLION));
    context.atMost("peak at full load", peak, LOADED_MEGABYTES, " MB");
  },
};

export const soak = {
  name: "soak",
  about: "Ten minutes at full load, with --retention-days 0.001",
  async run(context) {
    const { soakMinutes } = context;
    // A shorter soak keeps events for the same share of its length.
    const flags = ["--retention-days", (soakMinutes / 10_000).toFixed(9)];
    const node = await startFresh(context, { flags });
    const { throughput } = await prepareLoad(node, context);
    await alternate([throughput], { ...context, rounds: 1 });

    const tenths = [];
    for (const tenth of range(10)) {
      const [rates, endsAt] = [[], performance.now() + soakMinutes * 6000];
      const memory = await node.peakMegabytesDuring(async () => {
        do rates.push((await throughput(soakMinutes / 2)).rate);
        while (performance.now() < endsAt);
      });
      const disk = (await node.installation.diskBytes()) / 1e6;
      tenths.push({ rate: median(rates), memory, disk });
      const detail = `${memory.toFixed(0)} MB of memory, ${disk.toFixed(0)} MB on disk`;
      context.note(`tenth ${tenth + 1}`, median(rates), "/s", detail);
    }
    const [first, sixth, last] = [tenths[0], tenths[5], tenths[9]];
    const rates = against(last.rate, first.rate, "/s");
    context.atLeast(
      "the last tenth's rate, over the first's",
      last.rate / first.rate,
      0.9,
      "×",
      rates,
    );
    for (const what of ["memory", "disk"]) {
      const [growth, detail] = [last[what] / sixth[what], against(last[what], sixth[what], " MB")];
      context.atMost(`the last tenth's ${what}, over the sixth's`, growth, 1.1, "×", detail);
    }
  },
};
