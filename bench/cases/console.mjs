import assert from "node:assert/strict";
import { DAY, HOUR } from "../../dist/base/clock.js";
import { MILLION } from "../rig/filled.mjs";
import { number } from "../rig/table.mjs";
import { alternate, millisecondsOf } from "../rig/timing.mjs";
import { seedConsole } from "./console-seed.mjs";

const LIMIT_MS = 200;
/** A search for text takes its full second, by design, if it finds nothing. */
const FRUITLESS_SEARCH_MS = 1200;
const FINDS_NOTHING = /cancelled|quiet|never|nowhere|nobody/;

const ago = (ms) => new Date(Date.now() - ms).toISOString();

/** In a path, `{3h}` and `{7d}` stand for that long ago, and `{event}` for an old event's id. */
const PATHS = [
  ...[
    "",
    ...["pending", "succeeded", "failed", "cancelled"].map((status) => `status=${status}`),
    ...["endpoint_id=e7", "endpoint_id=quiet", "endpoint_id=quiet&status=failed"],
    ...["event_type=type.3", "event_type=never.sent", "event_id={event}"],
    ...["since={15d}&until={14d}", "q=paper", "q=nowhere"],
  ].map((filter) => `/tenants/big/deliveries?${filter}`),
  ...[
    ...["", "since={3h}", "since={7d}", "since={30d}"],
    ...["since={30d}&interval=hour", "since={7d}&endpoint_id=e7"],
  ].map((filter) => `/tenants/big/stats?${filter}`),
  ...["events", "endpoint-health", "explanations/{event}"].map((path) => `/tenants/big/${path}`),
  "/tenants/stuck-0/deliveries?status=pending",
  "/tenants/stuck-0/endpoint-health",
  ...["/tenants?q=customer", "/tenants?q=nobody", "/overview"],
];

export const consoleRoutes = {
  name: "console",
  about: "What the console asks for, with a million deliveries in one tenant and 10,000 tenants",
  needs: "backlog",
  async run(context) {
    const pending = context.scaled(MILLION) + (await seedConsole(context));
    const node = await context.filled.installation.start();
    const get = (path) => node.api("GET", path);
    assert.equal((await get("/overview")).backlog.pending, pending);
    const [old] = (await get(`/tenants/big/deliveries?limit=1&until=${ago(20 * DAY)}`)).data;

    for (const template of PATHS) {
      const path = template
        .replace("{event}", old.event_id)
        .replace(/{(\d+)([hd])}/g, (_, count, unit) => ago(count * (unit === "h" ? HOUR : DAY)));
      let body;
      const measure = async () => ({
        ms: await millisecondsOf(async () => (body = await get(path))),
      });
      const first = await measure();
      const cpuBefore = node.cpuMicroseconds();
      const [{ ms }] = await alternate([measure], { ...context, warmUps: 0 });
      const cpu = (node.cpuMicroseconds() - cpuBefore) / 1000 / context.rounds;
      const { length } = body.data ?? body.buckets ?? body.events ?? body.failing_endpoints;
      assert.equal(length === 0, FINDS_NOTHING.test(template), `${path} gave ${length} items.`);
      const limit = path.includes("q=nowhere") ? FRUITLESS_SEARCH_MS : LIMIT_MS;
      const detail = `${length} items; first ${number(first.ms)} ms; CPU ${number(cpu)} ms`;
      context.atMost(template.replace("/tenants/", ""), ms, limit, " ms", detail);
    }
  },
};
