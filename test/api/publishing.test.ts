import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { BUILT_IN_EVENT_TYPES } from "../../src/catalogue/built-in.js";
import type { Api } from "../support/api.js";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

const MIB = 2 ** 20;
const eventWith = (data: string) => `{"type":"invoice.paid","data":${data}}`;
const dataOfSize = (bytes: number) => `{"é":"${"x".repeat(bytes - 9)}"}`;
const nested = (levels: number) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;

async function setUp() {
  const { api } = await startService();
  const receiver = await startReceiver();
  const tenant = await api.newTenant();
  await tenant.addEndpoint({ url: receiver.url });
  return { api, receiver, tenant, events: `${tenant.path}/events` };
}

/** A request whose body the test writes, or never does. */
function openRequest(api: Api, path: string, headers: object = {}) {
  const outgoing = request(`${api.url}/api/v1${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${api.key}`, ...headers },
  }).on("error", () => {});
  outgoing.flushHeaders();
  const answer = once(outgoing, "response").then(
    async ([response]) => ({ response, body: await json(response) }),
    () => undefined,
  );
  return { outgoing, answer };
}

describe("published data", () => {
  it.each([
    '{"b":1,"2":1.10,"n":1152921506151679042,"x":1e400}',
    '{"nul":"\\u0000","lone":"\\ud83d","emoji":"🧾","cjk":"請求書","escaped":"M\\u00FCller\\/"}',
    '{\r\n\t"same": 1,\r\n\t"same": -0.0, "__proto__": {}\r\n}',
    nested(128),
  ])("arrives, and is shown, exactly as written: %s", async (data) => {
    const { api, receiver, tenant, events } = await setUp();
    const { id } = await api.ok("POST", events, eventWith(data));
    const batch = `{"events":[{"data":${data},"tenant":"${tenant.id}","type":"a"}]}`;
    await api.ok("POST", "/events/batch", batch);

    for (const number of [1, 2]) {
      expect((await receiver.nth(number)).body.toString()).toContain(`"data":${data}}`);
    }
    expect((await tenant.untilDelivery(id, {})).request_body).toContain(`"data":${data}}`);
    expect((await api.call("GET", `${events}/${id}`)).text).toContain(`"data":${data}}`);
    expect((await api.call("GET", events)).text).toContain(`"data":${data}}`);
  });

  it("is accepted with a byte order mark, CRLF and indentation, under any content type", async () => {
    const { api, events } = await setUp();
    const body = '\ufeff{\r\n  "type": "invoice.paid",\r\n  "data": {}\r\n}\r\n';
    for (const type of ["application/json; charset=utf-8", "application/x-www-form-urlencoded"]) {
      expect((await api.call("POST", events, body, { "content-type": type })).status).toBe(202);
    }
  });

  it("may be exactly 4 MiB, and a list of such events is cut into short pages", async () => {
    const { api, receiver, events } = await setUp();
    const data = dataOfSize(4 * MIB);
    await api.ok("POST", events, eventWith(data));
    await api.ok("POST", events, eventWith(data));

    expect((await receiver.nth(2)).body.includes(data)).toBe(true);
    expect((await api.ok("GET", events)).data).toHaveLength(1);
    expect(await api.all(events)).toHaveLength(2);
  });
});

describe("a bad publish", () => {
  it.each([
    ["cut-off JSON", '{"type":"a","data":{', 400, "invalid_json"],
    ["Latin-1", Buffer.from(eventWith('{"a":"Müller"}'), "latin1"), 400, "invalid_encoding"],
    ["two data members", '{"type":"a","data":{},"data":{}}', 400, "duplicate_member"],
    ["no body", "", 422, "invalid_request"],
    ["no data", '{"type":"a"}', 422, "invalid_request"],
    ["a list as data", eventWith("[]"), 422, "invalid_request"],
    ["null as data", eventWith("null"), 422, "invalid_request"],
    ["a type with a space", '{"type":"a b","data":{}}', 422, "invalid_request"],
    ["a type with an empty word", '{"type":"a..b","data":{}}', 422, "invalid_request"],
    ["a type with a line end", '{"type":"a\\n","data":{}}', 422, "invalid_request"],
    [
      "NUL in resource_id",
      '{"type":"a","data":{},"resource_id":"\\u0000"}',
      422,
      "invalid_request",
    ],
    ["an unknown field", '{"type":"a","data":{},"payload":{}}', 422, "unknown_field"],
    ["129 levels", eventWith(nested(129)), 422, "nesting_too_deep"],
    ["a byte past 4 MiB", eventWith(dataOfSize(4 * MIB + 1)), 413, "payload_too_large"],
    ["20 MiB", eventWith(dataOfSize(20 * MIB)), 413, "payload_too_large"],
  ])("with %s is refused, and stores nothing", async (_, body, status, code) => {
    const { api, events } = await setUp();
    expect(await api.refused("POST", events, body)).toMatchObject({ status, code });
    expect(await api.all(events)).toEqual([]);
  });

  it("of a built-in type names the route that causes it", async () => {
    const { api, events } = await setUp();
    for (const type of BUILT_IN_EVENT_TYPES.keys()) {
      const refusal = await api.refused("POST", events, { type, data: {} });
      expect(refusal).toMatchObject({ status: 422, code: "reserved_event_type" });
      expect(refusal.message).toMatch(
        /(PUT|POST) \/api\/v1\/tenants\/|^type "waybill\..*Only Waybill/,
      );
    }
  });

  it("to an unknown tenant gets 404, and fails no other event of its commit", async () => {
    const { api, events } = await setUp();
    const paths = Array.from({ length: 30 }, (_, index) =>
      index % 3 ? events : "/tenants/no/events",
    );
    const answers = await Promise.all(paths.map((path) => api.call("POST", path, eventWith("{}"))));
    expect(answers.map(({ status }) => status)).toEqual(
      paths.map((it) => (it === events ? 202 : 404)),
    );
  });

  it("that announces too much is refused before any of its body is sent", async () => {
    const { api, events } = await setUp();
    const { outgoing, answer } = openRequest(api, events, { "content-length": 2 ** 32 });
    expect((await answer)?.body).toMatchObject({ error: { code: "payload_too_large" } });
    outgoing.destroy();
  });

  it("that streams past the limit is refused before it ends", async () => {
    const { api, events } = await setUp();
    const { outgoing, answer } = openRequest(api, events);
    outgoing.write(Buffer.alloc(5 * MIB, " "));
    expect((await answer)?.response.statusCode).toBe(413);
    outgoing.destroy();
  });
});

describe("intake", () => {
  it("answers 429 while large bodies fill its memory, and frees it when they break off", async () => {
    const { api, tenant } = await setUp();
    const large = `{"events":[]}${" ".repeat(30 * MIB)}`;
    const announce = () => openRequest(api, "/events/batch", { "content-length": 32 * MIB });
    const stalled = [announce(), announce(), announce(), announce()];

    const refused = await Promise.race(stalled.map(({ answer }) => answer));
    expect(refused?.body).toMatchObject({ error: { code: "intake_full" } });
    expect(refused?.response).toMatchObject({ statusCode: 429, headers: { "retry-after": "1" } });
    await tenant.publish();
    for (const { outgoing } of stalled) outgoing.destroy();
    await expect
      .poll(async () => (await api.call("POST", "/events/batch", large)).status, {
        timeout: 60_000,
      })
      .toBe(202);
  });
});

describe("a batch", () => {
  it("is answered in order, across tenants", async () => {
    const { api, tenant } = await setUp();
    const quiet = await api.newTenant();
    const events = [tenant, quiet, tenant].map(({ id }, index) => ({
      tenant: id,
      type: "a",
      data: { index },
    }));
    const { data } = await api.ok("POST", "/events/batch", { events });

    expect(data.map(({ deliveries }) => deliveries)).toEqual([1, 0, 1]);
    expect((await api.ok("GET", `${quiet.path}/events/${data[1].id}`)).data).toEqual({ index: 1 });
  });

  it.each([
    ["an unknown tenant", { tenant: "nobody" }, 404, /nobody/],
    ["a bad type", { type: "a b" }, 422, /^events\[1\]\.type must be/],
    ["a reserved type", { type: "task.completed" }, 422, /task.completed/],
    ["too much data", { data: { text: "x".repeat(4 * MIB) } }, 413, /^events\[1\]\.data/],
    ["one key for two events", { data: { other: 1 } }, 409, /"once"/],
  ])("with %s stores nothing", async (_, fault, status, message) => {
    const { api, tenant, events } = await setUp();
    const good = { tenant: tenant.id, type: "a", data: {}, idempotency_key: "once" };
    const refusal = await api.refused("POST", "/events/batch", {
      events: [good, { ...good, ...fault }],
    });

    expect(refusal.status).toBe(status);
    expect(refusal.message).toMatch(message);
    expect(await api.all(events)).toEqual([]);
  });

  it("holds up to 1,000 events, and every one arrives once", async () => {
    const { api, receiver, tenant } = await setUp();
    const tooMany = Array(1001).fill({ tenant: tenant.id, type: "a", data: {} });
    expect((await api.refused("POST", "/events/batch", { events: tooMany })).status).toBe(413);

    const ids = await tenant.publishMany(1000);
    await tenant.untilNonePending();
    expect(receiver.requests.map(({ json }) => json.id).sort()).toEqual(ids);
  });
});

describe("an idempotency key", () => {
  const key = { "idempotency-key": "order-17" };

  it("gives the first answer again, also when calls race or endpoints have changed", async () => {
    const { api, receiver, tenant, events } = await setUp();
    const publish = () => api.ok("POST", events, eventWith("{}"), key);
    const answers = await Promise.all(Array.from({ length: 40 }, publish));
    await tenant.addEndpoint({ url: receiver.url });
    const inBatch = {
      tenant: tenant.id,
      type: "invoice.paid",
      data: {},
      idempotency_key: "order-17",
    };
    answers.push(...(await api.ok("POST", "/events/batch", { events: [inBatch, inBatch] })).data);

    expect(answers).toEqual(Array(42).fill({ id: answers[0].id, deliveries: 1 }));
    await tenant.untilNonePending();
    expect(receiver.requests).toHaveLength(1);
  });

  it("refuses other content, down to the bytes", async () => {
    const { api, events } = await setUp();
    await api.ok("POST", events, eventWith('{"total":1.0}'), key);
    for (const body of [
      eventWith('{"total":1}'),
      '{"type":"invoice.voided","data":{"total":1.0}}',
      '{"type":"invoice.paid","data":{"total":1.0},"resource_id":"r"}',
    ]) {
      const refusal = await api.refused("POST", events, body, key);
      expect(refusal).toMatchObject({ status: 409, code: "idempotency_conflict" });
    }
  });

  it("belongs to one tenant", async () => {
    const { api, events } = await setUp();
    const other = await api.newTenant();
    const first = await api.ok("POST", events, eventWith("{}"), key);
    expect((await api.ok("POST", `${other.path}/events`, eventWith("{}"), key)).id).not.toBe(
      first.id,
    );
  });
});
