import { expect, test } from "vitest";
import { MINUTE, SECOND } from "../../src/base/clock.js";
import { eraseEvents } from "../../src/store/erasure.js";
import { eventually } from "../support/api.js";
import { advanceUntil, nameOf, numbered, publishNamed } from "../support/endpoint-health.js";
import { ManualClock } from "../support/manual-clock.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

async function setUp(settings: object = {}) {
  const clock = new ManualClock();
  const service = await startService({ clock, logLevel: "error" });
  const rejected = new Set<string>();
  const receiver = await startReceiver((request) => (rejected.has(nameOf(request)) ? 500 : 204));
  const tenant = await service.api.newTenant();
  const definition = { url: receiver.url, ordered: true, retry_schedule: [600, 600], ...settings };
  const endpoint = await tenant.addEndpoint(definition);
  const seen = (prefix = "") => receiver.requests.map(nameOf).filter((it) => it.startsWith(prefix));
  const untilSeen = (prefix: string, names: string[], stepMs = 0) =>
    advanceUntil(clock, stepMs, () => expect(seen(prefix)).toEqual(names));
  return {
    clock,
    service,
    api: service.api,
    rejected,
    receiver,
    tenant,
    endpoint,
    seen,
    untilSeen,
  };
}

test("a resource keeps its order through retries and a restart, while others go on", async () => {
  const { service, rejected, tenant, seen, untilSeen } = await setUp();
  rejected.add("a1").add("-1");
  const [, blocker, held] = await publishNamed(tenant, "a0", "a1", "a2", "b0", "-1", "-2");
  await publishNamed(tenant, "a3");
  await publishNamed(tenant, "b1", "a4");
  await untilSeen("b", ["b0", "b1"]);
  await tenant.untilDelivery(blocker as string, { attempt_count: 1 });
  await tenant.untilDelivery(held as string, { attempt_count: 0, next_attempt_at: null });
  await eventually(() => expect(seen("-").sort()).toEqual(["-1", "-2"]));

  await service.restart();
  rejected.clear();
  await untilSeen("a", ["a0", "a1", "a1", "a2", "a3", "a4"], MINUTE / 10);
});

test("a delivery that finally fails releases the next", async () => {
  const { rejected, tenant, untilSeen } = await setUp({ retry_schedule: [1] });
  rejected.add("a0");
  await publishNamed(tenant, "a0", "a1");
  await untilSeen("a", ["a0", "a0", "a1"], 100);
});

test("a blocked resource's long backlog is put out of the way, and then drains in order", async () => {
  const { clock, rejected, tenant, untilSeen } = await setUp();
  rejected.add("a0");
  const names = numbered("a", 150);
  for (const name of names.slice(0, 40)) await publishNamed(tenant, name);
  await publishNamed(tenant, ...names.slice(40), "b0");
  await untilSeen("b", ["b0"]);
  await eventually(async () => {
    const pending = await tenant.deliveries({ status: "pending" });
    expect(pending.filter((it) => it.next_attempt_at !== null)).toMatchObject([
      { attempt_count: 1 },
    ]);
  });
  rejected.clear();
  clock.advance(20 * MINUTE);
  await untilSeen("a", ["a0", ...names]);
});

test("racing publishers never get two of one resource in flight", async () => {
  const { receiver, tenant, seen } = await setUp();
  const open = new Set<string>();
  let overlaps = 0;
  receiver.respond = (request) => {
    const resource = request.json.resource_id;
    if (open.has(resource)) overlaps++;
    open.add(resource);
    setImmediate(() => open.delete(resource) && request.response.end());
    return undefined;
  };
  const publishers = ["aw", "ax", "by", "bz", "c"];
  await Promise.all(
    publishers.map(async (prefix) => {
      for (const name of numbered(prefix, 30)) await publishNamed(tenant, name);
    }),
  );
  await receiver.nth(150);
  expect(overlaps).toBe(0);
  for (const prefix of publishers) expect(seen(prefix)).toEqual(numbered(prefix, 30));
});

test("switching it on puts the backlog in order, and switching it off lets it go", async () => {
  const { api, rejected, receiver, tenant, endpoint, seen, untilSeen } = await setUp({
    ordered: false,
  });
  const backlog = numbered("a", 12);
  for (const name of backlog) rejected.add(name);
  for (const id of await publishNamed(tenant, ...backlog)) {
    await tenant.untilDelivery(id, { attempt_count: 1 });
  }
  await api.ok("PATCH", endpoint.path, { ordered: true });
  receiver.requests.length = 0;
  rejected.clear();
  await publishNamed(tenant, "a-new", "b0");
  await untilSeen("b", ["b0"], 100);
  expect(seen("a")).toEqual([]);
  await untilSeen("a", [...backlog, "a-new"], 5 * SECOND);

  rejected.add("c0");
  await publishNamed(tenant, "c0", "c1", "c2");
  await untilSeen("c", ["c0"]);
  await api.ok("PATCH", endpoint.path, { ordered: false });
  await eventually(() => expect(seen("c").sort()).toEqual(["c0", "c1", "c2"]));
});

test("a redelivery passes a blocked resource, and erasing the blocker releases it", async () => {
  const { api, service, rejected, tenant, untilSeen } = await setUp();
  rejected.add("a1");
  const [first, blocker, next] = (await publishNamed(tenant, "a0", "a1", "a2", "a3")) as string[];
  await tenant.untilDelivery(blocker as string, { attempt_count: 1 });
  const { id } = await tenant.untilDelivery(first as string, { status: "succeeded" });
  await api.ok("POST", `${tenant.path}/deliveries/${id}/redeliver`);
  await untilSeen("a", ["a0", "a1", "a0"]);

  await service.server.services.database.commit(eraseEvents([blocker, next] as string[]));
  await untilSeen("a", ["a0", "a1", "a0", "a3"], 100);
});

test("a pull endpoint gives out one delivery of each resource at a time", async () => {
  const { api, tenant, endpoint } = await setUp({ url: null });
  for (const name of ["a0", "a1", "a2", "b0"]) await publishNamed(tenant, name);
  const poll = async () =>
    (await api.ok("POST", `${endpoint.path}/pull`, { wait_seconds: 0, limit: 2 })).data;
  const names = (items: { body: string }[]) =>
    items.map(({ body }) => nameOf({ json: JSON.parse(body) }));
  const fetched = await poll();
  expect(names(fetched).sort()).toEqual(["a0", "b0"]);
  expect(await poll()).toEqual([]);
  for (const { receipt } of fetched) {
    await api.ok("POST", `${endpoint.path}/acknowledge`, { receipt, status_code: 200 });
  }
  expect(names(await poll())).toEqual(["a1"]);
});
