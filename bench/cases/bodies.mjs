import { startFresh } from "../rig/installation.mjs";
import { loadOn } from "../rig/load.mjs";
import { lineItems } from "../rig/payloads.mjs";
import { number } from "../rig/table.mjs";
import { addTenants } from "../rig/tenants.mjs";
import { alternate } from "../rig/timing.mjs";
import { LOADED_MEGABYTES } from "./footprint.mjs";

const SIZES = [200, 4096, 65_536, 2 ** 19, 2 ** 22];
/** What the load adds to each event: a document id, and the envelope. */
const ADDED_BYTES = 100;
const NOISE = 1.25;

export const bodies = {
  name: "bodies",
  about: "Time and memory for bodies from 200 bytes to 4 MiB",
  async run(context) {
    const node = await startFresh(context);
    await addTenants(node, context.receiver);
    let previous;
    // From small to large, since a process keeps the memory that a larger size took.
    for (const bytes of SIZES) {
      const payloads = [lineItems(bytes - ADDED_BYTES)];
      const load = loadOn(node, context, { bytes, payloads, connections: 16 });
      // A shorter round of the largest would end before each connection had sent a second one.
      const measure = () => load.throughput(1.5 * context.seconds);
      let rate;
      const peak = await node.peakMegabytesDuring(async () => {
        [{ rate }] = await alternate([measure], context);
      });
      const [size, speed] = [`${number(bytes)} bytes`, `${number((rate * bytes) / 1e6)} MB/s`];
      if (previous) {
        const [growth, detail] = [previous / (rate * bytes), `${number(rate)}/s, ${speed}`];
        context.atMost(`${size}: time a byte, over the last size's`, growth, NOISE, "×", detail);
      } else context.note(size, rate, "/s", speed);
      context.atMost(`${size}: peak memory`, peak, LOADED_MEGABYTES, " MB");
      previous = rate * bytes;
    }
  },
};
