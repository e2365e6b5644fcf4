import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeFolder } from "../rig/processes.mjs";
import {
  addEndpoint,
  batchOf,
  DATA,
  EVENT,
  lengthOf,
  publishBatch,
  withHistory,
  withPullBacklog,
} from "./workbench.mjs";

const CHECKED_TYPE = "invoice.checked";
const LONG_AGO = "2020-01-01T00:00:00Z";

const andDelivered = (work) => (w) => work(w).then(() => w.delivered());

async function pullAll({ n }, fetch, acknowledge) {
  let done = 0;
  for (let requests; done < n && requests?.length !== 0; done += requests.length) {
    requests = await fetch({ limit: 100, wait_seconds: 5 });
    await Promise.all(requests.map(({ receipt }) => acknowledge({ receipt, status_code: 204 })));
  }
  return done;
}

const listOf = (name) => ({
  HTTP: (w) => lengthOf(w.pages(`/${name}`)),
  client: (w) => lengthOf(w.client[name].list(w.tenant, { limit: 100 }).toArray()),
  "command line": (w) => lengthOf(w.command(name, "list", "--all")),
});

function defineCheckedType({ node }) {
  const item = { type: "object", required: ["sku"], properties: { amount: { type: "number" } } };
  const schema = { type: "object", properties: { line_items: { type: "array", items: item } } };
  const definition = { description: "An invoice was checked.", example: DATA, schema };
  return node.api("PUT", `/event-types/${CHECKED_TYPE}`, definition);
}

const batchFeature = (name, type, prepareType) => ({
  name,
  size: 100,
  async prepare(w) {
    await prepareType?.(w);
    await addEndpoint(w);
    const file = join(makeFolder(), "events.jsonl");
    writeFileSync(file, `${JSON.stringify({ ...EVENT, type })}\n`.repeat(w.n));
    return { file };
  },
  via: {
    HTTP: andDelivered((w) => publishBatch(w, { type })),
    client: andDelivered((w) => w.client.events.publishBatch(batchOf(w, { type }))),
    "command line": andDelivered((w) => w.command("publish", "--file", w.file)),
    SQL: andDelivered(({ node, tenant, n }) =>
      node.installation.sql("SELECT waybill.publish($1, $2, $3) FROM generate_series(1, $4)", [
        tenant,
        type,
        JSON.stringify(DATA),
        n,
      ]),
    ),
  },
});

export const EVENT_FEATURES = [
  {
    name: "publish",
    size: 50,
    prepare: addEndpoint,
    via: {
      HTTP: andDelivered((w) => w.times(() => w.http("POST", "/events", EVENT))),
      client: andDelivered((w) => w.times(() => w.client.events.publish(w.tenant, EVENT))),
    },
  },
  batchFeature("publish a batch", EVENT.type),
  batchFeature("publish against a schema", CHECKED_TYPE, defineCheckedType),
  {
    name: "deliver in the platform's own profile",
    size: 100,
    prepare: (w) => addEndpoint(w, { profile: "github" }),
    via: { HTTP: andDelivered(publishBatch) },
  },
  {
    name: "ordered delivery",
    size: 10,
    prepare: (w) => addEndpoint(w, { ordered: true }),
    via: { HTTP: andDelivered((w) => publishBatch(w, { resource_id: "invoice" })) },
  },
  {
    name: "capped delivery",
    size: 30,
    prepare: (w) => addEndpoint(w, { max_in_flight: 8, rate_limit: 100_000 }),
    via: { HTTP: andDelivered(publishBatch) },
  },
  {
    name: "pull and acknowledge",
    size: 30,
    prepare: withPullBacklog,
    via: {
      HTTP: (w) =>
        pullAll(
          w,
          async (body) => (await w.http("POST", "/endpoints/main/pull", body)).data,
          (body) => w.http("POST", "/endpoints/main/acknowledge", body),
        ),
      client: (w) =>
        pullAll(
          w,
          (body) => w.client.pull.fetch(w.tenant, "main", body),
          (body) => w.client.pull.acknowledge(w.tenant, "main", body),
        ),
    },
  },
  { name: "list events", size: 100, isRead: true, prepare: withHistory, via: listOf("events") },
  {
    name: "list deliveries",
    size: 100,
    isRead: true,
    prepare: withHistory,
    via: {
      ...listOf("deliveries"),
      "console search": (w) => lengthOf(w.pages(`/deliveries?q=${DATA.invoice_number.value}`)),
    },
  },
  {
    name: "inspect deliveries",
    size: 20,
    isRead: true,
    prepare: withHistory,
    via: {
      HTTP: (w) => w.times((index) => w.http("GET", `/deliveries/${w.deliveries[index].id}`)),
      client: (w) => w.times((index) => w.client.deliveries.get(w.tenant, w.deliveries[index].id)),
      "console explanation": (w) =>
        w.times((index) => w.http("GET", `/explanations/${w.deliveries[index].event_id}`)),
    },
  },
  {
    name: "redeliver",
    size: 10,
    prepare: withHistory,
    via: {
      HTTP: andDelivered((w) =>
        w.times((index) => w.http("POST", `/deliveries/${w.deliveries[index].id}/redeliver`)),
      ),
      client: andDelivered((w) =>
        w.times((index) => w.client.deliveries.redeliver(w.tenant, w.deliveries[index].id)),
      ),
      "command line": andDelivered((w) => w.run("redeliver", ...w.deliveries.map(({ id }) => id))),
    },
  },
  {
    name: "recover",
    size: 100,
    // Disabling cancels what waits, and a pull endpoint's deliveries all wait.
    async prepare(w) {
      await withPullBacklog(w);
      for (const enabled of [false, true]) await w.http("PATCH", "/endpoints/main", { enabled });
    },
    via: {
      HTTP: async (w) =>
        (await w.http("POST", "/endpoints/main/recover", { since: LONG_AGO })).deliveries,
      client: async (w) =>
        (await w.client.endpoints.recover(w.tenant, "main", { since: LONG_AGO })).deliveries,
      "command line": async (w) =>
        (await w.command("recover", "main", "--since", LONG_AGO)).deliveries,
    },
  },
];
