import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import Database from "better-sqlite3";
import { request } from "undici";
import { createInstallation } from "../rig/installation.mjs";
import { runCommand } from "../rig/node.mjs";
import { invoices } from "../rig/payloads.mjs";
import { makeFolder, scoped } from "../rig/processes.mjs";
import { asFinished, endpointsOf, seed, withDatabase } from "../rig/seed.mjs";
import { number } from "../rig/table.mjs";
import { addTenants } from "../rig/tenants.mjs";
import { millisecondsOf, waitUntil } from "../rig/timing.mjs";
import { MOST_GROWTH } from "./features.mjs";

const USUAL_EVENTS = 20_000;
const EVENTS_PER_TENANT = 100;
const COUNT_EVENTS = "SELECT count(*) AS count FROM";

async function countEvents({ cluster, sql, data }) {
  if (cluster) return Number((await sql(`${COUNT_EVENTS} waybill.events`))[0].count);
  const sqlite = new Database(join(data, "waybill.db"), { readonly: true });
  const { count } = sqlite.prepare(`${COUNT_EVENTS} events`).get();
  sqlite.close();
  return count;
}

/** Many tenants with an endpoint each, of which the first has all the history. */
async function fill(context, count) {
  const installation = await createInstallation(context);
  installation.env.WAYBILL_NEW_MASTER_KEY = randomBytes(32).toString("base64");
  const node = await installation.start();
  await addTenants(node, context.receiver, { tenants: Math.ceil(count / EVENTS_PER_TENANT) });
  await node.kill();
  await withDatabase(installation, async (database) => {
    const endpoints = await endpointsOf(database, "tenant-0");
    await seed(database, { endpoints, count, payloads: invoices(100, 1024), as: asFinished });
  });
  await node.start();
  return node;
}

/** In an order that leaves each step what it needs. A command that fails throws. */
async function stepsOn(context, node, count) {
  const { installation, origin, key } = node;
  const { cluster, data } = installation;
  const env = { ...installation.env, WAYBILL_URL: origin, WAYBILL_KEY: key };
  const run = (...args) => runCommand(args, env);
  const [backup, restored] = ["backup", "restored"].map((name) => join(makeFolder(), name));
  const target = cluster ? undefined : await createInstallation({ ...context, store: "postgres" });
  const onSqlite = {
    backup: () => run("backup", backup, "--data", data),
    async restore() {
      await run("restore", backup, "--data", restored);
      assert.equal(await countEvents({ data: restored }), count);
    },
    async migrate() {
      await run("migrate", "--from", restored, "--to", target.cluster.url);
      assert.equal(await countEvents(target), count);
    },
  };
  return {
    async "scrape metrics"() {
      const headers = { authorization: `Bearer ${key}` };
      assert.match(await (await request(`${origin}/metrics`, { headers })).body.text(), /waybill_/);
    },
    doctor: () => run("doctor", ...(cluster ? ["--database-url", cluster.url] : ["--data", data])),
    ...(cluster ? {} : onSqlite),
    "rotate the master key": () => run("master-key", "rotate"),
    async "erase a tenant"() {
      await run("tenants", "delete", "tenant-0", "--yes");
      const isErased = async () => (await countEvents(installation)) === 0;
      await waitUntil("the erasure", isErased, { everyMs: 100 });
    },
  };
}

async function timeSteps(context, count) {
  const steps = await stepsOn(context, await fill(context, count), count);
  const times = new Map();
  for (const [name, step] of Object.entries(steps)) times.set(name, await millisecondsOf(step));
  return times;
}

export const maintenance = {
  name: "maintenance",
  about: "An operator's work on a whole installation, at a usual size and at ten times that",
  async run(context) {
    const usual = context.scaled(USUAL_EVENTS);
    const small = await scoped(() => timeSteps(context, usual));
    const large = await scoped(() => timeSteps(context, 10 * usual));
    for (const [name, ms] of small) {
      const detail = `${number(usual)} events in ${number(ms)} ms, ten times that in ${number(large.get(name))} ms`;
      context.atMost(name, large.get(name) / ms, MOST_GROWTH, "×", detail);
    }
  },
};
