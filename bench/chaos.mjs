// Three nodes under load, through a seeded series of faults. Fails if an accepted event is lost,
// or if an endpoint's order, rate limit or cap is broken.
// npm run chaos -- [--events 100000] [--seed 1]
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pg from "pg";
import { createInstallation } from "./rig/installation.mjs";
import { startLimitedTenant } from "./rig/limited.mjs";
import { invoices } from "./rig/payloads.mjs";
import { cleanUp } from "./rig/processes.mjs";
import { startReceiver } from "./rig/receiver.mjs";
import { addTenants, tenantIds } from "./rig/tenants.mjs";
import { startRelay } from "./rig/test-support.mjs";
import { range } from "./rig/timing.mjs";

const TENANTS = tenantIds();
const [DATA] = invoices(1, 1024);
const PUBLISHERS = 256;
/** The load is paced to last about as long as one series of faults. */
const SERIES_MS = 40_000;
/** Others take a node for dead after about 10 s. */
const PAUSE_MS = 14_000;
const SETTLING_MS = 90_000;

const { values: flags } = parseArgs({
  options: {
    events: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
  },
});
const wanted = Number(flags.events);
if (!(wanted >= 1)) throw new Error("--events must be a number above 0.");

let draws = 0;
const below = (limit) =>
  hash("sha256", `${flags.seed} ${draws++}`, "buffer").readUInt32BE() % limit;

const receiver = await startReceiver();
const installation = await createInstallation({ store: "postgres", receiver });
const { cluster } = installation;
const relays = await Promise.all([0, 1, 2].map(() => startRelay(cluster.url)));
const nodes = await Promise.all(relays.map(({ url }) => installation.start({ databaseUrl: url })));
const platform = new pg.Pool({ connectionString: cluster.url, max: 4 }).on("error", () => {});
const accepted = new Set();
// Slow answers keep attempts in flight when a fault comes.
await addTenants(nodes[0], receiver, { manner: "slow" });
const limited = await startLimitedTenant(nodes);

const FAULTS = {
  async "kill -9"(index) {
    nodes[index].assertRunning();
    await nodes[index].kill();
    await sleep(below(2000));
    await nodes[index].start();
  },
  async "pause past the lease"(index) {
    nodes[index].signal("SIGSTOP");
    await sleep(PAUSE_MS);
    nodes[index].signal("SIGCONT");
  },
  async "cut connections"(index) {
    for (let cuts = 0; cuts < 10; cuts++) {
      relays[index].cut();
      await sleep(below(200));
    }
  },
  async "PostgreSQL crash"() {
    await cluster.crash();
    await sleep(below(2000));
    await cluster.restart();
  },
};

async function causeFaults() {
  const series = [...Object.keys(FAULTS), "kill -9", "kill -9", "cut connections"];
  do {
    for (const left = [...series]; left.length > 0; ) {
      const [[name], index] = [left.splice(below(left.length), 1), below(nodes.length)];
      await sleep(1000 + below(2000));
      console.log(
        `${accepted.size} accepted: ${name}${name.endsWith("crash") ? "" : `, node ${index + 1}`}`,
      );
      await FAULTS[name](index);
    }
    // A calm follows each series, so that a slow machine still gets through its events.
    const calmUntil = performance.now() + SERIES_MS;
    while (accepted.size < wanted && performance.now() < calmUntil) await sleep(100);
  } while (accepted.size < wanted);
}

/** As a load balancer would, publishers keep away from a node that has kept them waiting. */
const avoidedUntil = nodes.map(() => 0);

/** The event's id, or nothing if the call has to be made again. One in ten uses the outbox. */
async function tryToPublish(number, attempt) {
  const [tenant, key] = [TENANTS[number % TENANTS.length], `key-${number}`];
  if (Math.floor(number / TENANTS.length) % 10 === 0) {
    const text = "SELECT waybill.publish($1, 'chaos', $2, idempotency_key => $3) AS id";
    return (await platform.query(text, [tenant, DATA, key]).catch(() => undefined))?.rows[0].id;
  }
  const [index, calledAt] = [(number + attempt) % nodes.length, performance.now()];
  if (calledAt < avoidedUntil[index]) return undefined;
  const body = `{"type":"chaos","data":${DATA}}`;
  const answer = await nodes[index].tryToPublish(tenant, body, key, 2000);
  if (!answer || answer.status === 503) {
    avoidedUntil[index] = performance.now() + 2 * (performance.now() - calledAt);
    return undefined;
  }
  if (answer.status !== 202) throw new Error(`A publish got ${answer.status} ${answer.text}`);
  return JSON.parse(answer.text).id;
}

let published = 0;
let isOver = false;
const startedAt = performance.now();

async function publish() {
  while (!isOver) {
    const number = published++;
    const early = startedAt + (number * SERIES_MS) / wanted - performance.now();
    if (early > 0) await sleep(early);
    let id = await tryToPublish(number, 0);
    for (let attempt = 1; !id; attempt++)
      id = await sleep(20).then(() => tryToPublish(number, attempt));
    accepted.add(id);
  }
}

const publishing = Promise.all([
  Promise.all(range(PUBLISHERS).map(publish)),
  limited.publish(() => isOver),
]);
await causeFaults();
isOver = true;
await publishing;

const COUNTS = `
  SELECT (SELECT count(*) FROM waybill.events WHERE type = 'chaos')::int AS events,
    (SELECT count(*) FROM waybill.finished WHERE status = 'succeeded' AND event_type = 'chaos')::int
      AS succeeded,
    ((SELECT count(*) FROM waybill.pending) + (SELECT count(*) FROM waybill.outbox))::int AS waiting`;
const giveUpAt = performance.now() + SETTLING_MS;
let [counts] = await installation.sql(COUNTS);
while (counts.waiting > 0 && performance.now() < giveUpAt) {
  await sleep(500);
  [counts] = await installation.sql(COUNTS);
}
for (const node of nodes) node.assertRunning();
const requests = await receiver.takeLog();
const arrivals = requests.filter(({ status }) => status === 204);
const arrived = new Set(arrivals.map(({ id }) => id.match(/[\da-f]{8}(-[\da-f]+){4}/)[0]));
await cleanUp();

const lost = [...accepted].filter((id) => !arrived.has(id)).length;
const duplicates = requests.length - arrived.size;
console.log(
  `seed ${flags.seed}: ${accepted.size} accepted, ${lost} lost, ${duplicates} duplicates`,
);
// A key that was retried must still have made one event, and history must show each as delivered.
const isRecordRight = [accepted.size, counts.events, counts.succeeded].every(
  (n) => n === published,
);
if (!isRecordRight) console.log(`${published} keys were published, but the database has`, counts);
const haveLimitsHeld = limited.report();
process.exit(lost === 0 && isRecordRight && haveLimitsHeld ? 0 : 1);
