import { describe, expect, it } from "vitest";
import { DAY, HOUR } from "../../src/base/clock.js";
import { Waybill } from "../../src/client/index.js";
import { readProfileFiles } from "../../src/endpoints/profile-files.js";
import { sql } from "../../src/store/sql.js";
import { eventually } from "../support/api.js";
import { runWaybill } from "../support/executable.js";
import { startReceiver } from "../support/receiver.js";
import { startService, startServiceOnManualClock } from "../support/service.js";

const URL_WITH_SECRETS = "https://example.com/hooks/path-secret?token=query-secret";
const MASK = "********";
const actionsOf = (entries: { action: string }[]) => entries.map((it) => it.action).reverse();

describe("the audit log", () => {
  it("tells who changed each endpoint, secret, key and setting, and how", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant("acme");
    const key = await api.ok("POST", `${tenant.path}/keys`, { role: "admin", name: "Dana\0" });
    const admin = api.as(key.key);
    const one = `${tenant.path}/endpoints/one`;
    await admin.ok("PUT", one, { url: "https://example.com/", profile: "plainterms" });
    await admin.ok("PATCH", one, { enabled: false, name: "Billing" });
    await admin.ok("POST", `${one}/rotate-secret`, {});
    await admin.ok("DELETE", `${one}/secret`);
    await admin.ok("DELETE", one);
    await admin.ok("PUT", `${tenant.path}/credit-settings`, { thresholds: [60, 75] });
    await admin.ok("DELETE", `${tenant.path}/keys/${key.id}`);
    await api.ok("PUT", tenant.path, { contact_email: "ops@example.com" });

    const entries = await api.all(`${tenant.path}/audit-log?limit=3`);
    expect(actionsOf(entries)).toEqual([
      "tenant.created",
      "key.created",
      "endpoint.created",
      "endpoint.updated",
      "secret.rotated",
      "secret.cleared",
      "endpoint.deleted",
      "credit_settings.updated",
      "key.revoked",
      "tenant.updated",
    ]);
    const dana = { type: "key", role: "admin", key_id: key.id, name: "Dana\0", session_id: null };
    for (const { actor } of entries.slice(1, 8)) {
      expect(actor).toEqual({ ...dana, address: "127.0.0.1" });
    }
    expect(entries[0]).toMatchObject({
      tenant_id: "acme",
      actor: { role: "operator", key_id: null, name: "WAYBILL_OPERATOR_KEY" },
      changes: [{ field: "contact_email", from: null, to: "ops@example.com" }],
    });
    expect(entries[2].changes).toEqual([{ field: "thresholds", from: [50, 90], to: [60, 75] }]);
    expect(entries[6].changes).toEqual([
      { field: "name", from: null, to: "Billing" },
      { field: "enabled", from: true, to: false },
    ]);
  });

  it("tells who changed the platform's own event types and profiles", async () => {
    const { api } = await startService({
      profiles: readProfileFiles(["examples/profiles/stripe.json"]),
    });
    await api.ok("PUT", "/event-types/invoice.paid", { description: "Paid.", example: {} });
    await api.ok("DELETE", "/event-types/invoice.paid");
    await api.ok("DELETE", "/profiles/stripe");
    const operator = { role: "operator" };
    expect((await api.all("/audit-log")).reverse()).toMatchObject([
      { action: "profile.stored", target_id: "stripe", actor: { type: "system" } },
      { action: "event_type.stored", target_id: "invoice.paid", actor: operator },
      { action: "event_type.deleted", target_id: "invoice.paid", actor: operator },
      { action: "profile.deleted", target_id: "stripe", actor: operator },
    ]);
  });

  it("tells when Waybill itself has disabled an endpoint, and why", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const { id } = await tenant.addEndpoint({ url: (await startReceiver(() => 410)).url });
    await tenant.publishMany(5);
    await tenant.untilNonePending();
    expect(await api.all("/audit-log?action=endpoint.updated")).toMatchObject([
      {
        target_id: id,
        actor: { type: "system" },
        changes: [
          { field: "enabled", to: false },
          { field: "disabled_reason", to: "gone" },
        ],
      },
    ]);
  });

  it("holds no secret, key, header value, or path or query of a URL", async () => {
    const { api, server } = await startService();
    const tenant = await api.newTenant();
    const { key } = await tenant.newKey("admin");
    const headers = { "X-Token": "first-header-secret", "X-Same": "same-header-secret" };
    const endpoint = await tenant.addEndpoint({ url: URL_WITH_SECRETS, headers });
    const { secret } = await api.ok("POST", `${endpoint.path}/rotate-secret`, {});
    await api.ok("PATCH", endpoint.path, {
      url: `${URL_WITH_SECRETS}-2`,
      headers: { ...headers, "X-Token": "second-header-secret" },
    });

    const [latest] = await api.all("/audit-log");
    expect(latest.changes).toEqual([
      { field: "url", from: "https://example.com/…", to: "https://example.com/…" },
      { field: "headers.x-token", from: MASK, to: MASK },
    ]);
    const rows = await server.services.database.read(sql`SELECT * FROM waybill.audit_log`);
    expect(rows).toHaveLength(5);
    for (const text of [key, api.key, secret, endpoint.secret, "-secret"]) {
      expect(JSON.stringify(rows)).not.toContain(text);
    }
  });

  it("has nothing for a call that is refused or changes nothing", async () => {
    const { api } = await startService();
    const tenant = await api.newTenant();
    const endpoint = await tenant.addEndpoint({ url: "https://example.com/" });
    const before = await api.all("/audit-log");
    await api.ok("PUT", tenant.path, {});
    await api.ok("PATCH", endpoint.path, { enabled: true });
    await api.refused("PATCH", endpoint.path, { url: "ftp://example.com" });
    await api.refused("DELETE", `/keys/${before[0].id}`);
    expect(await api.all("/audit-log")).toEqual(before);
  });

  it("is committed with the change: if it cannot be written, nothing changes", async () => {
    const { api, server } = await startService();
    const tenant = await api.newTenant();
    const endpoint = await tenant.addEndpoint({ url: "https://example.com/" });
    await server.services.database.commit([sql`ALTER TABLE waybill.audit_log RENAME TO away`]);
    await api.refused("PATCH", endpoint.path, { name: "Changed" });
    await api.refused("POST", "/keys", { role: "operator" });
    expect((await api.ok("GET", endpoint.path)).name).toBeNull();
    expect(await api.all("/keys")).toEqual([]);
  });

  it("names console sessions, and the user of a command on the data", async () => {
    const { api, config } = await startService();
    const tenant = await api.newTenant();
    const key = await api.ok("POST", `${tenant.path}/keys`, { role: "admin", name: "Dana" });
    const where = config.databaseUrl
      ? ["--database-url", config.databaseUrl]
      : ["--data", config.data];
    const link = await runWaybill(["console-link", ...where]);
    for (const token of [key.key, key.key, link.stdout.split("token=")[1]]) {
      const session = await api.as("").ok("POST", "/console-sessions", { token });
      await api.as(session.token).ok("POST", `${tenant.path}/keys`, { role: "reader" });
    }
    await runWaybill(["keys", "create", "--role", "reporter", ...where]);

    const [command, fromData, second, first] = await api.all("/audit-log");
    expect(command).toMatchObject({
      action: "key.created",
      tenant_id: null,
      actor: { type: "command", name: expect.stringMatching(/.@./) },
      changes: [{ field: "role", from: null, to: "reporter" }],
    });
    expect(fromData.actor).toMatchObject({ type: "session", name: "waybill console-link" });
    expect(first.actor).toMatchObject({ type: "session", key_id: key.id, name: "Dana" });
    expect(first.actor.session_id).not.toBe(second.actor.session_id);
  });

  it("shows a tenant its own entries, without the platform's keys or addresses", async () => {
    const { api } = await startService();
    const operator = api.as((await api.ok("POST", "/keys", { role: "operator", name: "Ops" })).key);
    const [tenant] = [await operator.newTenant("acme"), await operator.newTenant("other")];
    const reader = await tenant.newKey("reader");
    const client = (key: string) => new Waybill({ url: api.url, key }).auditLog;

    const { data } = await client(reader.key).list("acme").page();
    expect(actionsOf(data)).toEqual(["tenant.created", "key.created"]);
    expect(data[0]?.actor).toMatchObject({
      role: "operator",
      key_id: null,
      name: null,
      address: null,
    });
    expect((await reader.refused("GET", "/audit-log")).status).toBe(403);
    const query = { action: "tenant.created", target_id: "other" } as const;
    expect((await client(api.key).listAll(query).page()).data).toMatchObject([
      { tenant_id: "other", actor: { name: "Ops", address: "127.0.0.1" } },
    ]);
    expect(await api.refused("GET", "/audit-log?action=made")).toMatchObject({ field: "action" });
  });

  it("is filtered by time, and kept for its retention only", async () => {
    const { api, clock } = await startServiceOnManualClock({ auditRetentionDays: 10 });
    const targets = async (query = "") =>
      (await api.all(`/audit-log${query}`)).map((entry) => entry.target_id);
    await api.newTenant("old");
    clock.advance(9 * DAY);
    const between = new Date(clock.now()).toISOString();
    await api.newTenant("new");
    expect(await targets(`?since=${between}`)).toEqual(["new"]);
    expect(await targets(`?until=${between}`)).toEqual(["old"]);
    clock.advance(DAY + HOUR);
    await eventually(async () => expect(await targets()).toEqual(["new"]));
  });

  it("is erased with its tenant, but for the entry that says who erased it", async () => {
    const { api, server } = await startService();
    const tenant = await api.newTenant("acme");
    await tenant.addEndpoint({ url: "https://example.com/" });
    await api.ok("DELETE", tenant.path);
    expect(await api.all("/audit-log")).toMatchObject([
      { action: "tenant.erased", tenant_id: null, target_id: "acme", changes: [] },
    ]);
    await eventually(async () => {
      const rows = await server.services.database.read(sql`SELECT id FROM waybill.audit_log`);
      expect(rows).toHaveLength(1);
    });
  });
});
