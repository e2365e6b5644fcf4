import { randomBytes } from "node:crypto";
import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../../src/base/clock.js";
import { sql } from "../../src/store/sql.js";
import type { Api } from "../support/api.js";
import { ManualClock } from "../support/manual-clock.js";
import { startService } from "../support/service.js";

async function linkToken(api: Api, path: string, body: object = {}) {
  return (await api.ok("POST", `${path}/console-links`, body)).url.split("#token=")[1];
}

const exchange = (api: Api, token: string) =>
  api.as("").call("POST", "/console-sessions", { token });

async function signIn(api: Api, token: string) {
  const { status, body } = await exchange(api, token);
  expect(status).toBe(201);
  return api.as(body.token);
}

const statusOf = async (api: Api) => (await api.call("GET", "/me")).status;

describe("a console link", () => {
  it("is under the public URL, and starts a session of its tenant in its role", async () => {
    const clock = new ManualClock();
    const { api } = await startService({ clock, publicUrl: "https://example.com/hooks" });
    const [tenant, other] = [await api.newTenant(), await api.newTenant()];

    const link = await api.ok("POST", `${tenant.path}/console-links`, { role: "reader" });
    expect(link.url).toMatch(/^https:\/\/example\.com\/hooks\/console\/#token=wbl_[\w-]{43}$/);
    expect(Date.parse(link.expires_at)).toBe(clock.now() + 10 * MINUTE);

    const session = await signIn(api, link.url.split("=")[1]);
    expect(session.key).toMatch(/^wbs_[\w-]{43}$/);
    expect(await session.ok("GET", "/me")).toEqual({
      role: "reader",
      tenant_id: tenant.id,
      expires_at: new Date(clock.now() + 12 * HOUR).toISOString(),
    });
    await session.ok("GET", `${tenant.path}/endpoints`);
    expect((await session.refused("POST", `${tenant.path}/keys`, {})).status).toBe(403);
    expect((await session.refused("GET", other.path)).status).toBe(404);
  });

  it("works once, also when several try at the same moment, and is not itself a key", async () => {
    const { api } = await startService();
    const token = await linkToken(api, "");
    expect(await statusOf(api.as(token))).toBe(401);

    const answers = await Promise.all(Array.from({ length: 8 }, () => exchange(api, token)));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, ...Array(7).fill(401)]);
  });

  it("can be made by the tenant's admin, but not by a reader, and never for the operator", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const [admin, reader] = [await tenant.newKey("admin"), await tenant.newKey("reader")];
    const path = `${tenant.path}/console-links`;

    expect((await admin.call("POST", path, { role: "admin" })).status).toBe(201);
    expect((await admin.call("POST", path, { role: "operator" })).status).toBe(422);
    expect((await admin.call("POST", "/console-links")).status).toBe(403);
    expect((await reader.call("POST", path, { role: "reader" })).status).toBe(403);
  });

  it("expires, as does its session, and neither is logged or stored as it is", async () => {
    const clock = new ManualClock();
    const { api, logLines, server } = await startService({ clock });
    const stored = () => server.services.database.read(sql`SELECT * FROM waybill.console_tokens`);
    const [used, late] = [await linkToken(api, ""), await linkToken(api, "")];
    const session = await signIn(api, used);
    const traces = logLines.join() + JSON.stringify(await stored());
    for (const token of [used, late, session.key]) expect(traces).not.toContain(token.slice(4));

    clock.advance(10 * MINUTE);
    expect((await exchange(api, late)).status).toBe(401);
    expect(await statusOf(session)).toBe(200);
    clock.advance(12 * HOUR);
    expect(await statusOf(session)).toBe(401);

    await linkToken(api, "");
    expect(await stored()).toHaveLength(1);
  });
});

describe("a session", () => {
  it("can be had for a key that may read, as it was pasted", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const [admin, results] = [await tenant.newKey("admin"), await tenant.newKey("results")];

    expect((await exchange(api, ` ${admin.key}\n`)).body).toMatchObject({
      role: "admin",
      tenant_id: tenant.id,
    });
    expect((await exchange(api, results.key)).status).toBe(403);
    expect((await exchange(api, "wrong")).status).toBe(401);
    expect(await results.ok("GET", "/me")).toMatchObject({ role: "results", expires_at: null });
  });

  it("can be ended, which leaves its key alone", async () => {
    const { api } = await startService();
    const session = await signIn(api, api.key);
    await session.ok("DELETE", "/console-sessions/current");

    expect(await statusOf(session)).toBe(401);
    expect((await api.refused("DELETE", "/console-sessions/current")).code).toBe("not_a_session");
  });

  it("cannot outlive itself through a link or another session", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const session = await signIn(api, api.key);

    expect((await session.call("POST", "/console-links")).status).toBe(403);
    const path = `${tenant.path}/console-links`;
    expect((await session.call("POST", path, { role: "reader" })).status).toBe(403);
    expect((await exchange(api, session.key)).status).toBe(401);
  });

  it("ends with the key that made it, as do unused links", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const { id, key } = await api.ok("POST", `${tenant.path}/keys`, { role: "admin" });
    const mint = () => linkToken(api.as(key), tenant.path, { role: "reader" });
    const sessions = [await signIn(api, key), await signIn(api, await mint())];
    const unused = await mint();

    await api.ok("DELETE", `${tenant.path}/keys/${id}`);
    for (const session of sessions) expect(await statusOf(session)).toBe(401);
    expect((await exchange(api, unused)).status).toBe(401);
  });

  it("survives a restart, but not a change of the operator key that made it", async () => {
    const service = await startService();
    const { key } = await signIn(service.api, await linkToken(service.api, ""));

    await service.restart();
    expect(await statusOf(service.api.as(key))).toBe(200);
    await service.restart({ operatorKey: randomBytes(24).toString("hex") });
    expect(await statusOf(service.api.as(key))).toBe(401);
  });

  it("ends with its tenant, and does not pass to a new one with the same id", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const session = await signIn(api, await linkToken(api, tenant.path, { role: "admin" }));

    await api.ok("DELETE", tenant.path);
    await api.newTenant(tenant.id);
    expect(await statusOf(session)).toBe(401);
  });
});
