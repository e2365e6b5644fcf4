import { Waybill } from "waybill/client";
import { runCommand } from "../rig/node.mjs";
import { invoices } from "../rig/payloads.mjs";
import { forEach, range, waitUntil } from "../rig/timing.mjs";

export const DATA = JSON.parse(invoices(1, 1024)[0]);

let opened = 0;

/** A new tenant, every interface to it, and `n`, the size of the work. */
export async function openWorkbench(node, receiver, n) {
  const tenant = `tenant-${opened++}`;
  const { PATH, NODE_EXTRA_CA_CERTS } = node.installation.env;
  const env = {
    PATH,
    NODE_EXTRA_CA_CERTS,
    WAYBILL_URL: node.origin,
    WAYBILL_KEY: node.key,
    WAYBILL_TENANT: tenant,
  };
  const http = (method, path, ...rest) => node.api(method, `/tenants/${tenant}${path}`, ...rest);
  await http("PUT", "", {});
  let expected = 0;

  const run = (...args) => runCommand(args, env);

  return {
    n,
    node,
    tenant,
    http,
    run,
    env,
    url: `${receiver.origin}/hooks/${tenant}`,
    client: new Waybill({ url: node.origin, key: node.key, retries: 0 }),

    /** Runs the executable, and gives its JSON. */
    async command(...args) {
      return JSON.parse(await run(...args, "--json"));
    },

    /** Makes `n` calls, 16 at a time, and counts those with a true result. */
    async times(call) {
      let done = 0;
      await forEach(range(n), async (index) => (await call(index)) && done++, 16);
      return done;
    },

    /** Reads every page of a list, and gives its items. */
    async pages(path, member = "data") {
      const items = [];
      const first = `${path}${path.includes("?") ? "&" : "?"}limit=100`;
      for (let cursor = ""; cursor !== undefined; ) {
        const page = await http("GET", first + cursor);
        items.push(...page[member]);
        cursor = page.next_cursor ? `&cursor=${encodeURIComponent(page.next_cursor)}` : undefined;
      }
      return items;
    },

    /** Waits for `count` more deliveries, which `audit` then checks off the clock. */
    async delivered(count = n) {
      expected += count;
      await receiver.until(expected);
      return count;
    },

    async audit() {
      if (expected > 0) await receiver.audit(expected);
      expected = 0;
    },
  };
}

export const lengthOf = async (list) => (await list).length;

export async function addEndpoint({ http, url }, settings) {
  await http("PUT", "/endpoints/main", { url, ...settings });
}

export const EVENT = { type: "invoice.paid", data: DATA };
export const batchOf = ({ n, tenant }, more) =>
  range(n).map((index) => ({ tenant, ...EVENT, idempotency_key: `key-${index}`, ...more }));
export const publishBatch = (w, more) =>
  w.node.api("POST", "/events/batch", { events: batchOf(w, more) });

export async function withPullBacklog(w) {
  await addEndpoint(w, { url: null });
  await publishBatch(w);
}

export async function withHistory(w) {
  await addEndpoint(w);
  await publishBatch(w, { resource_id: "invoice" });
  await w.delivered();
  await w.audit();
  const isRecorded = async () => (await lengthOf(w.pages("/deliveries?status=pending"))) === 0;
  await waitUntil("the attempts to be recorded", isRecorded);
  return { deliveries: await w.pages("/deliveries") };
}
