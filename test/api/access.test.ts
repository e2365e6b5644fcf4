import { randomUUID } from "node:crypto";
import { describe, expect, it } from "vitest";
import { isKeyless } from "../../src/api/route.js";
import { ROUTE_GROUPS } from "../../src/api/route-table.js";
import { startService } from "../support/service.js";

const routes = Object.values(ROUTE_GROUPS).flat();
const pathOf = (path: string, tenant: string) =>
  path.replace("{tenant}", tenant).replace("{id}", randomUUID());

describe("keys", () => {
  it("come as a bearer token or as X-API-Key, with spaces around them ignored", async () => {
    const { api } = await startService();
    const keyless = api.as("");
    for (const headers of [
      { authorization: `bearer   ${api.key} ` },
      { "x-api-key": ` ${api.key}` },
      { authorization: "Basic cHJveHk6cHJveHk=", "x-api-key": api.key },
    ]) {
      expect((await keyless.call("GET", "/tenants", undefined, headers)).status).toBe(200);
    }
  });

  it("are needed on every route, but not for health, signing in and branding", async () => {
    const { api } = await startService({ failedSignInLimit: 0 });
    expect(routes.filter(isKeyless).map(({ path }) => path)).toEqual([
      "/console-sessions",
      "/branding",
    ]);
    for (const { method, path } of routes.filter((route) => !isKeyless(route))) {
      for (const key of ["", "wrong"]) {
        const refusal = await api.as(key).refused(method, pathOf(path, "acme"));
        expect(refusal, `${method} ${path}`).toMatchObject({ status: 401, code: "unauthorized" });
      }
    }
    expect((await fetch(`${api.url}/healthz`)).status).toBe(200);
    expect((await fetch(`${api.url}/readyz`)).status).toBe(200);
  });

  it("are shown once, listed without their text, and dead once revoked", async () => {
    const { api } = await startService();
    const made = await api.ok("POST", "/keys", { role: "operator", name: "Deploys" });
    await api.as(made.key).ok("GET", "/tenants");

    const { key: _, ...listed } = made;
    expect(await api.all("/keys")).toEqual([listed]);
    expect((await api.call("DELETE", `/keys/${made.id}`)).status).toBe(204);
    expect(await api.as(made.key).refused("GET", "/tenants")).toMatchObject({ status: 401 });
    expect(await api.refused("DELETE", `/keys/${made.id}`)).toMatchObject({ status: 404 });
  });

  it("can be a customer's existing one, if the operator supplies it", async () => {
    const { api } = await startService();
    const [tenant, other] = [await api.newTenant(), await api.newTenant()];
    const request = { role: "admin", key: " sk_live_from_the_old_system\r\n" };
    const { key } = await api.ok("POST", `${tenant.path}/keys`, request);
    const admin = api.as(key);

    expect(key).toBe("sk_live_from_the_old_system");
    expect((await admin.ok("GET", tenant.path)).id).toBe(tenant.id);
    const chosen = { role: "reader", key: "a-key-that-an-admin-chose" };
    expect((await admin.refused("POST", `${tenant.path}/keys`, chosen)).status).toBe(403);
    for (const taken of [key, api.key]) {
      const refusal = await api.refused("POST", `${other.path}/keys`, {
        role: "admin",
        key: taken,
      });
      expect(refusal).toMatchObject({ status: 409, code: "key_exists" });
    }
    const short = { role: "admin", key: "short" };
    expect((await api.refused("POST", `${tenant.path}/keys`, short)).status).toBe(422);
  });

  it("cannot get a role from the other side", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const admin = await tenant.newKey("admin");
    const keys = `${tenant.path}/keys`;
    expect((await admin.refused("POST", keys, { role: "operator" })).status).toBe(422);
    expect((await api.refused("POST", "/keys", { role: "admin" })).status).toBe(422);
    const platformKey = await api.ok("POST", "/keys", { role: "reporter" });
    expect((await admin.refused("DELETE", `${keys}/${platformKey.id}`)).status).toBe(404);
  });
});

describe("roles", () => {
  const event = { type: "invoice.paid", data: {} };

  it.each([
    ["reporter", [202, 202, 403, 403, 403, 403, 403, 403]],
    ["admin", [403, 403, 200, 201, 201, 403, 403, 403]],
    ["reader", [403, 403, 200, 403, 403, 403, 403, 403]],
    ["results", [403, 403, 403, 403, 403, 403, 403, 403]],
  ])("let a %s key do its own work and no other", async (role, expected) => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const owner = role === "reporter" ? "" : tenant.path;
    const caller = api.as((await api.ok("POST", `${owner}/keys`, { role })).key);
    const answers = [
      await caller.call("POST", `${tenant.path}/events`, event),
      await caller.call("POST", "/events/batch", { events: [{ tenant: tenant.id, ...event }] }),
      await caller.call("GET", `${tenant.path}/deliveries`),
      await caller.call("POST", `${tenant.path}/endpoints`, { url: "https://example.com/hooks" }),
      await caller.call("POST", `${tenant.path}/keys`, { role: "reader" }),
      await caller.call("GET", "/tenants"),
      await caller.call("POST", "/keys", { role: "operator" }),
      await caller.call("DELETE", tenant.path),
    ];
    expect(answers.map(({ status }) => status)).toEqual(expected);
  });

  it("show another tenant as one that does not exist, on every route", async () => {
    const { api } = await startService();
    const [own, other] = [await api.newTenant(), await api.newTenant()];
    const admin = await own.newKey("admin");
    for (const { method, path } of routes.filter(({ path }) => path.includes("{tenant}"))) {
      const refusal = await admin.refused(method, pathOf(path, other.id));
      expect(refusal, `${method} ${path}`).toMatchObject({ status: 404, code: "tenant_not_found" });
    }
  });

  it("do not reach another tenant's things by their ids", async () => {
    const { api } = await startService();
    const [own, other] = [await api.newTenant(), await api.newTenant()];
    const endpoint = await other.addEndpoint({ url: "https://example.com/", event_types: ["no"] });
    const { id: eventId } = await other.publish();
    const { id: keyId } = await api.ok("POST", `${other.path}/keys`, { role: "reader" });
    for (const [method, path] of [
      ["GET", `endpoints/${endpoint.id}`],
      ["POST", `endpoints/${endpoint.id}/rotate-secret`],
      ["GET", `events/${eventId}`],
      ["DELETE", `keys/${keyId}`],
    ]) {
      expect((await api.refused(method, `${own.path}/${path}`)).status).toBe(404);
    }
  });
});
