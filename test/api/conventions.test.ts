import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ROUTE_GROUPS } from "../../src/api/route-table.js";
import { eventually } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startService } from "../support/service.js";

describe("every answer", () => {
  it("has a request id that is also in the log, and a refusal has the one error form", async () => {
    const { api, logLines } = await startService();
    const answers = [
      await api.call("GET", "/tenants"),
      await api.as("").call("GET", "/tenants"),
      await api.call("GET", "/nowhere"),
      await api.call("GET", "/tenants/%E0%A4%A"),
      await api.call("PUT", "/tenants/acme", "{"),
      await api.call("PUT", "/tenants/acme", "{}", { "content-encoding": "gzip" }),
      await api.call("GET", "/tenants", undefined, { "x-long": "x".repeat(20_000) }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 401, 404, 400, 400, 415, 431]);
    for (const { headers } of answers) {
      const id = headers.get("x-request-id");
      expect(id).toMatch(/^[\da-f-]{36}$/);
      await eventually(() => expect(logLines.join("")).toContain(`"request_id":"${id}"`));
    }
  });

  it("is in that form also when the request is not HTTP", async () => {
    const { api } = await startService();
    const socket = connect(Number(new URL(api.url).port), "127.0.0.1");
    await once(socket, "connect");
    socket.write("hello\r\n\r\n");
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*x-request-id.*"malformed_request"/s);
  });
});

describe("a refusal", () => {
  it.each([
    ["PUT", "/tenants/acme", { nmae: "Acme" }, /^nmae is not a known field.*name, contact_email/],
    ["PUT", "/tenants/acme", { contact_email: "nobody" }, /^contact_email must be one email/],
    ["PUT", "/tenants/acme", [], /^The body /],
    ["PUT", "/tenants/no%20spaces", {}, /^The tenant in the path must be 1 to 128/],
    ["PUT", `/tenants/${"a".repeat(129)}`, {}, /^The tenant in the path must be 1 to 128/],
    ["GET", "/tenants?limit=0", undefined, /^limit must be a whole number from 1 to 100/],
    ["GET", "/tenants?limit=101", undefined, /^limit must be/],
    ["GET", "/tenants?limit=1.5", undefined, /^limit must be/],
    ["GET", "/tenants?page=2", undefined, /^page is not a known field/],
    ["GET", "/tenants?cursor=nonsense", undefined, /^cursor is not from this list/],
    ["GET", "/tenants/acme/deliveries?status=done", undefined, /^status must be one of pending/],
    ["GET", "/tenants/acme/deliveries?since=yesterday", undefined, /^since must be an ISO 8601/],
    ["GET", "/tenants/acme/deliveries?until=2027-02-30", undefined, /^until must be an ISO 8601/],
  ])("of %s %s names the field and the remedy", async (method, path, body, message) => {
    const { api } = await startService();
    await api.newTenant("acme");
    const refusal = await api.refused(method, path, body);
    expect(refusal.status).toBe(422);
    expect(refusal.message).toMatch(message);
  });
});

describe("tenants", () => {
  it("are created, updated in part, and keep any text", async () => {
    const { api } = await startService();
    const path = `/tenants/${"a".repeat(128)}`;
    const name = "Müller \u0000 \ud83d 株式会社'; --";
    const created = await api.call("PUT", path, { name, contact_email: " ap@example.com\n" });
    const repeated = await api.call("PUT", path);
    const cleared = await api.ok("PUT", path, { contact_email: null });

    expect(created).toMatchObject({ status: 201, body: { name, contact_email: "ap@example.com" } });
    expect(repeated).toMatchObject({ status: 200, body: created.body });
    expect(cleared).toMatchObject({ name, contact_email: null });
    expect(await api.all("/tenants")).toEqual([cleared]);
  });

  it("are created once when calls race", async () => {
    const { api } = await startService();
    const answers = await Promise.all(
      Array.from({ length: 10 }, () => api.call("PUT", "/tenants/a")),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(9).fill(200), 201]);
  });
});

describe("paging", () => {
  it("skips and repeats no row while rows arrive, all in one millisecond", async () => {
    const { api } = await startService({ clock: new ManualClock() });
    const steps = fc.array(
      fc.record({ limit: fc.integer({ min: 1, max: 25 }), arriving: fc.nat(5) }),
      {
        minLength: 1,
      },
    );
    const property = fc.asyncProperty(fc.nat(60), steps, async (count, steps) => {
      const tenant = await api.newTenant();
      const published = await tenant.publishMany(count);
      const seen = [];
      for (let cursor = "", turn = 0; cursor !== null; turn++) {
        const { limit, arriving } = steps[turn % steps.length];
        const page = await api.ok("GET", `${tenant.path}/events?limit=${limit}&cursor=${cursor}`);
        expect(page.data.length).toBe(Math.min(limit, count - seen.length));
        seen.push(...page.data.map(({ id }) => id));
        cursor = page.next_cursor;
        await tenant.publishMany(arriving);
      }
      expect(seen).toEqual(published.reverse());
    });
    await fc.assert(property, { seed: 2027, numRuns: 12 });
  });

  it("takes a cursor only with the list and filters that it came from", async () => {
    const { api } = await startService();
    const [tenant, other] = [await api.newTenant(), await api.newTenant()];
    await tenant.publishMany(51);
    const first = await api.ok("GET", `${tenant.path}/events?type=invoice.paid`);
    const cursor = `cursor=${first.next_cursor}`;

    expect(first.data).toHaveLength(50);
    const last = await api.ok("GET", `${tenant.path}/events?${cursor}&limit=9&type=invoice.paid`);
    expect(last).toMatchObject({ data: [{ data: { index: 0 } }], next_cursor: null });
    for (const path of [
      `${tenant.path}/events?${cursor}`,
      `${tenant.path}/deliveries?${cursor}`,
      `${other.path}/events?type=invoice.paid&${cursor}`,
    ]) {
      expect(await api.refused("GET", path)).toMatchObject({ status: 422, code: "invalid_cursor" });
    }
  });
});

describe("the OpenAPI document", () => {
  it("describes every route, with the schemas that validate", async () => {
    const { api } = await startService();
    const document = await api.as("").ok("GET", "/openapi.json");
    const routes = Object.values(ROUTE_GROUPS).flat();

    expect(document.openapi).toBe("3.1.0");
    expect(new Set(routes.map(({ name }) => name)).size).toBe(routes.length);
    for (const { path, method, name } of routes) {
      expect(document.paths[`/api/v1${path}`][method.toLowerCase()].operationId).toBe(name);
    }
    const publish = document.paths["/api/v1/tenants/{tenant}/events"].post;
    expect(publish.requestBody.content["application/json"].schema).toMatchObject({
      required: ["type", "data"],
      additionalProperties: false,
      properties: { data: { type: "object" } },
    });
    expect(publish.parameters.map(({ name }) => name)).toEqual(["tenant", "Idempotency-Key"]);
  });
});
