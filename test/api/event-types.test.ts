import { describe, expect, it } from "vitest";
import { Waybill } from "../../src/client/index.js";
import { INVOICE_PAID, UNCHECKED } from "../support/own-types.js";
import { captured, startPlatform, typesOf } from "../support/platform.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";
import { startSmtp } from "../support/smtp.js";

const PATH = "/event-types/invoice.paid";

async function setUp(profile = "standard") {
  const service = await startService();
  const { api } = service;
  const receiver = await startReceiver();
  const tenant = await api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, profile });
  await api.ok("PUT", PATH, INVOICE_PAID);
  return { service, api, receiver, tenant, endpoint, events: `${tenant.path}/events` };
}

describe("the catalogue", () => {
  it("lists the platform's types among the built-in ones, through a restart", async () => {
    const { service, api, tenant } = await setUp();
    const description = "Bezahlt \u0000 🧾";
    const put = (path: string) => api.call("PUT", path, { ...UNCHECKED, description });
    expect([(await put("/event-types/a")).status, (await put("/event-types/a")).status]).toEqual([
      201, 200,
    ]);
    await service.restart();

    const listed = await (await tenant.newKey("reader")).all("/event-types?limit=7");
    const names = listed.map(({ name }) => name);
    expect(names).toEqual([...new Set(names)].sort());
    expect(names).toContain("task.completed");
    expect(listed.filter((type) => !type.built_in)).toEqual([
      { name: "a", built_in: false, ...UNCHECKED, description, schema: null },
      { name: "invoice.paid", built_in: false, ...INVOICE_PAID },
    ]);
  });

  it("is changed by the operator alone", async () => {
    const { api, tenant } = await setUp();
    const reporter = api.as((await api.ok("POST", "/keys", { role: "reporter" })).key);
    const admin = await tenant.newKey("admin");
    expect(await admin.ok("GET", PATH)).toMatchObject(INVOICE_PAID);
    for (const caller of [reporter, admin]) {
      expect((await caller.refused("PUT", PATH, UNCHECKED)).status).toBe(403);
      expect((await caller.refused("DELETE", PATH)).status).toBe(403);
      expect((await caller.refused("GET", "/rejected-events")).status).toBe(403);
    }
    expect((await admin.refused("GET", "/event-types/waybill.outbox.rejected")).status).toBe(404);
    expect(await api.all("/rejected-events")).toEqual([]);
  });

  it("refuses a wrong entry with its field, and keeps the one that it had", async () => {
    const { api } = await setUp();
    for (const [change, code, field] of [
      [{ example: { total: "12" } }, "schema_violation", "example.total"],
      [{ example: undefined }, "invalid_request", "example"],
      [{ description: undefined }, "invalid_request", "description"],
      [{ schema: "object" }, "invalid_request", "schema"],
      [{ schema: { type: "thing" } }, "invalid_schema", "schema.type"],
    ] as const) {
      const refusal = await api.refused("PUT", PATH, { ...INVOICE_PAID, ...change });
      expect(refusal).toMatchObject({
        status: 422,
        code,
        field,
        message: expect.stringContaining(field),
      });
    }
    expect(await api.ok("GET", PATH)).toMatchObject(INVOICE_PAID);
    for (const name of ["invoice.*", "waybill.delivery.failed"]) {
      expect((await api.refused("PUT", `/event-types/${name}`, UNCHECKED)).status).toBe(422);
    }
    expect((await api.refused("DELETE", "/event-types/task.failed")).status).toBe(409);
    expect((await api.refused("DELETE", "/event-types/unknown")).status).toBe(404);
  });

  it("keeps every one of many changes that race", async () => {
    const { api } = await startService();
    const { eventTypes } = new Waybill({ url: api.url, key: api.key });
    const names = Array.from({ length: 10 }, (_, index) => `type.n${index}`);
    await Promise.all(names.map((name) => eventTypes.put(name, UNCHECKED)));
    expect(
      (await api.all("/event-types")).filter((type) => !type.built_in).map(({ name }) => name),
    ).toEqual(names);
  });
});

describe("a schema", () => {
  it("lets data that passes through as it was written", async () => {
    const { api, events, receiver } = await setUp();
    const data = '{"z": 1152921506151679042, "total":1.10,"1":"\\u00e9"}';
    await api.ok("POST", events, `{"type":"invoice.paid","data":${data}}`);
    expect(`${(await receiver.nth(1)).body}`).toContain(`"data":${data}}`);
  });

  it("refuses a publish, or a whole batch, with the failing path", async () => {
    const { api, events, tenant } = await setUp();
    const good = { type: "invoice.paid", data: { total: 1 } };
    const bad = { ...good, data: { total: 1, lines: [{ amount: 1 }, {}] } };
    for (const key of [undefined, "key"]) {
      expect(
        await api.refused("POST", events, bad, key ? { "idempotency-key": key } : {}),
      ).toMatchObject({
        status: 422,
        code: "schema_violation",
        field: "data.lines[1].amount",
        message: expect.stringContaining("data.lines[1].amount is required"),
      });
      const batch = [good, { ...bad, idempotency_key: key }].map((event) => ({
        ...event,
        tenant: tenant.id,
      }));
      expect((await api.refused("POST", "/events/batch", { events: batch })).field).toBe(
        "events[1].data.lines[1].amount",
      );
    }
    expect(await api.all(events)).toEqual([]);
  });

  it("holds from its answer until it is removed, but not against a repeat", async () => {
    const { api, events, tenant } = await setUp();
    const publish = () =>
      api.ok("POST", events, { type: "invoice.paid", data: {} }, { "idempotency-key": "k" });
    await api.ok("PUT", PATH, UNCHECKED);
    const first = await publish();
    await api.ok("PUT", PATH, INVOICE_PAID);
    await expect(tenant.publish({})).rejects.toThrow("schema_violation");
    expect(await publish()).toEqual(first);
    await api.ok("DELETE", PATH);
    await tenant.publish({});
  });
});

it("a test sends the example as written, in the form that a publish has", async () => {
  const { api, endpoint, receiver } = await setUp("plainterms");
  await api.ok("PUT", PATH, '{"description":"","example": {"total": 1.10}}');
  await api.ok("POST", `${endpoint.path}/test`, { event_type: "invoice.paid" });
  expect(`${(await receiver.nth(1)).body}`).toContain('"data":{"test":true,"total": 1.10}}');

  await api.ok("PUT", "/event-types/endpoint.test", { description: "", example: {} });
  await api.ok("POST", `${endpoint.path}/test`);
  expect((await receiver.nth(2)).json.data).toEqual({ test: true });
});

describe("a built-in name that is taken", () => {
  it("can be published, and is not caused until it is given back", async () => {
    const { api, tenant, document, listen, get } = await startPlatform();
    const listener = await listen("standard");
    await api.ok("PUT", "/event-types/document.captured", UNCHECKED);
    expect(await api.ok("GET", "/event-types/document.captured")).toMatchObject(UNCHECKED);

    expect(typesOf(await document("d1", { status: "captured" }))).toEqual([]);
    expect((await get("/documents/d1")).status).toBe("captured");
    expect(typesOf(await document("d1", { status: "approved" }))).toEqual(["document.approved"]);
    await tenant.publish({ ours: 1 }, "document.captured");
    expect(await listener.events()).toMatchObject([
      { type: "document.approved" },
      { type: "document.captured", data: { ours: 1 } },
    ]);

    await api.ok("DELETE", "/event-types/document.captured");
    expect(typesOf(await document("d2", { status: "captured" }))).toEqual(["document.captured"]);
    await expect(tenant.publish({}, "document.captured")).rejects.toThrow("reserved_event_type");
  });

  it("leaves a task's other events alone", async () => {
    const { api, task, listen, get } = await startPlatform();
    const listener = await listen("standard");
    await api.ok("PUT", "/event-types/task.completed", UNCHECKED);
    const types = typesOf(await task("t1", { status: "succeeded", documents: [captured("d1")] }));
    expect(types).toContain("extraction.succeeded");
    expect(types).not.toContain("task.completed");
    expect(await listener.types()).toEqual(types);
    expect((await get("/explanations/t1")).findings).toMatchObject([{ reason: "name_taken" }]);
  });

  it("stops the credit event, but not the notice that cannot be turned off", async () => {
    const smtp = await startSmtp();
    const { api } = await startService({ mail: smtp.settings() });
    await api.ok("PUT", "/tenants/acme", { contact_email: "owner@example.com" });
    await api.ok("PUT", "/event-types/credit.exhausted", UNCHECKED);
    const answer = await api.ok("PUT", "/tenants/acme/credits", {
      cycle_id: "c",
      granted: 5,
      consumed: 5,
    });
    expect(typesOf(answer)).not.toContain("credit.exhausted");
    expect(await api.all("/tenants/acme/events?type=credit.exhausted")).toEqual([]);
    expect((await smtp.received(1))[0].headers.subject).toBe("acme has run out of credits");
  });
});
