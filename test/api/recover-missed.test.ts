import { expect, test } from "vitest";
import { nameOf, numbered, publishNamed } from "../support/endpoint-health.js";
import { captured, MIB, startPlatform } from "../support/platform.js";

async function setUp(settings: object = {}) {
  const platform = await startPlatform({ logLevel: "error" });
  const late = await platform.listen("standard", { ...settings, enabled: false });
  const recover = async (more: object = {}) => {
    await platform.api.ok("PATCH", late.endpoint.path, { enabled: true });
    const body = { since: new Date(0), include_missed: true, ...more };
    return (await platform.api.ok("POST", `${late.endpoint.path}/recover`, body)).deliveries;
  };
  return { ...platform, late, recover };
}

test("it sends what matches, but no test, silent import or other tenant's event", async () => {
  const { api, tenant, task, listen, late, recover } = await setUp({
    event_types: ["invoice.*", "task.*", "endpoint.test"],
  });
  const other = await listen("standard");
  await api.ok("POST", `${other.endpoint.path}/test`);
  await api.ok("POST", `${other.endpoint.path}/test`, { event_type: "task.completed" });
  await task("old?silent=true", { status: "succeeded", documents: [captured("d")] });
  await (await api.newTenant()).publish();
  await tenant.publish({}, "order.placed");
  const { id } = await tenant.publish();

  expect(await recover({ include_missed: false })).toBe(0);
  expect(await recover({ since: new Date(Date.now() + 60_000) })).toBe(0);
  expect(await recover({ until: new Date(1000) })).toBe(0);
  expect(await recover()).toBe(1);
  expect(await late.events()).toMatchObject([{ id }]);
  expect(await recover()).toBe(0);
});

test("calls that race send each event once", async () => {
  const { tenant, late, recover } = await setUp();
  const ids = await tenant.publishMany(1200);
  const counts = await Promise.all([recover(), recover(), recover()]);
  expect(counts.reduce((sum, count) => sum + count)).toBe(1200);
  expect((await late.events()).map(({ id }) => id)).toEqual(ids);
});

test("an ordered endpoint gets failed and missed events oldest first", async () => {
  const { api, tenant, late, recover } = await setUp({ ordered: true, retry_schedule: [] });
  const names = numbered("a", 30);
  await publishNamed(tenant, ...names.slice(0, 10));
  await api.ok("PATCH", late.endpoint.path, { enabled: true });
  late.receiver.respond = () => 500;
  await publishNamed(tenant, ...names.slice(10, 20));
  await tenant.untilNonePending();
  await api.ok("PATCH", late.endpoint.path, { enabled: false });
  await publishNamed(tenant, ...names.slice(20));

  late.receiver.respond = () => 204;
  expect(await recover()).toBe(30);
  await tenant.untilNonePending();
  expect(late.receiver.requests.slice(10).map(nameOf)).toEqual(names);
});

test.each([
  {},
  { template_group_ids: ["a"] },
  { template_group_ids: ["none"] },
  { ingest_sources: ["email"] },
  { ingest_sources: ["upload"], template_group_ids: ["b"] },
])("with the filters %j, it sends the bodies that the endpoint would have got", async (filters) => {
  const { api, tenant, task, document, listen, late, recover } = await setUp({ filters });
  const twin = await listen("standard", { filters });
  const inGroup = (id: string, group: string, extraction_data: object = { id }) =>
    captured(id, { template_group_id: group, extraction_data });
  const mixed = { documents: [inGroup("a1", "a"), inGroup("b1", "b"), captured("n1")] };
  const text = JSON.stringify({ status: "succeeded", ingest_source: "email", ...mixed });
  await task("mixed", text.replace('{"id":"a1"}', '{"total": 1.10, "big": 12345678901234567890}'));
  await task("upload", {
    status: "succeeded",
    ingest_source: "upload",
    documents: [inGroup("b2", "b")],
  });
  await task("failed", { status: "failed", documents: [inGroup("a3", "a")] });
  await task("unread", { status: "failed", ingest_source: "email" });
  const large = inGroup("b4", "b", { text: "x".repeat(MIB) });
  await task("large", {
    status: "succeeded",
    ingest_source: "upload",
    documents: [large, captured("n4")],
  });
  await document("alone", { status: "captured", template_group_id: "b" });
  await document("alone", { status: "approved", template_group_id: "a" });
  await api.ok("PUT", `${tenant.path}/credits`, { cycle_id: "march", granted: 1, consumed: 1 });

  const bodies = async ({ requests }: typeof twin) =>
    (await requests()).map(({ body }) => `${body}`);
  const expected = await bodies(twin);
  expect(await recover()).toBe(expected.length);
  expect(await bodies(late)).toEqual(expected);
});
