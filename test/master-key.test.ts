import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createLog } from "../src/base/log.js";
import { reseal } from "../src/rotation/reseal.js";
import { KeyFile } from "../src/secrets/key-file.js";
import { openSealer } from "../src/secrets/master-key.js";
import { fingerprintOf } from "../src/secrets/sealer.js";
import type { Database } from "../src/store/database.js";
import { beginRotation, countSealed, endRotation } from "../src/store/master-keys.js";
import { openSqlite } from "../src/store/sqlite/open.js";
import { eventually } from "./support/api.js";
import { startNode } from "./support/nodes.js";
import { freshDatabase, hasPostgres } from "./support/postgres.js";
import { sealedEndpoint, untilRotated } from "./support/rotation.js";
import { startService } from "./support/service.js";

const [oldKey, newKey] = [randomBytes(32), randomBytes(32)];
const [OLD, NEW] = [fingerprintOf(oldKey), fingerprintOf(newKey)];

describe("rotating the master key on SQLite", () => {
  it("replaces the data folder's key while the server runs, and keeps the old one apart", async () => {
    const service = await startService();
    const { api, config } = service;
    const endpoint = await sealedEndpoint(api);
    const file = join(config.data, "master.key");
    const oldText = readFileSync(file, "utf8");
    const before = await api.ok("GET", "/master-key");
    expect(before.source).toBe("file");

    const { fingerprint } = await api.ok("POST", "/master-key/rotate");
    await endpoint.expectDelivery();
    await untilRotated(api);
    await eventually(() =>
      expect(new KeyFile(config.data).read().map(fingerprintOf)).toEqual([fingerprint]),
    );
    const retired = `${file}.retired-${before.fingerprint}`;
    expect(readFileSync(retired, "utf8")).toBe(oldText);
    for (const name of [file, retired]) expect(statSync(name).mode & 0o777).toBe(0o600);
    expect((await api.all("/audit-log")).slice(0, 2)).toMatchObject([
      { action: "master_key.retired", target_id: before.fingerprint, actor: { type: "system" } },
      { action: "master_key.rotated", target_id: fingerprint, actor: { role: "operator" } },
    ]);

    rmSync(retired);
    await service.restart();
    await endpoint.expectDelivery();
  });

  it("takes the new key from the caller where a variable holds it, and never stores it", async () => {
    const service = await startService({ masterKey: oldKey });
    const { api } = service;
    const endpoint = await sealedEndpoint(api);
    for (const body of [{}, { key: "short" }]) {
      const refusal = await api.refused("POST", "/master-key/rotate", body);
      expect(refusal).toMatchObject({ status: 422, field: "key" });
    }
    const key = newKey.toString("base64");
    await api.ok("POST", "/master-key/rotate", { key: ` ${key}\n` });
    await api.ok("POST", "/master-key/rotate", { key });
    expect(await untilRotated(api)).toMatchObject({ fingerprint: NEW, source: "variable" });
    await endpoint.expectDelivery();
    const stored = await service.storedBytes();
    expect([stored.includes(key), stored.includes(newKey)]).toEqual([false, false]);
    expect(service.logLines.join()).not.toContain(key);

    await expect(service.restart()).rejects.toThrow(`they need ${NEW}`);
    await service.restart({ masterKey: newKey });
    await endpoint.expectDelivery();
  });

  it.each([
    ["the new key is written", 0],
    ["the database names it", 1],
    ["one step of resealing", 2],
    ["the rotation has ended in the database", 3],
  ])("opens everything after a crash once %s", async (_, stage) => {
    const service = await startService();
    const { api, config } = service;
    const tenants = [await api.newTenant(), await api.newTenant()];
    const definitions = Array.from({ length: 60 }, () => ({ url: "https://example.com/" }));
    for (const tenant of tenants) for (const it of definitions) await tenant.addEndpoint(it);
    const endpoint = await sealedEndpoint(api);
    await service.stop();

    const file = new KeyFile(config.data);
    file.append(newKey);
    const database = openSqlite(config.data);
    const sealer = await openSealer(database, config);
    const old = sealer.fingerprint;
    if (stage >= 1) await database.commit(beginRotation(old, NEW));
    if (stage >= 2) {
      const crash = new AbortController();
      const crashing = {
        scan: (query) => database.scan(query),
        commit: (steps) => database.commit(steps).finally(() => stage === 2 && crash.abort()),
      } as Database;
      sealer.fingerprint = NEW;
      await reseal({ database: crashing, sealer, log: createLog("silent") }, old, crash.signal);
    }
    if (stage >= 3) await database.commit([endRotation(old)]);
    expect(await countSealed(database, old)).toBe([121, 121, 21, 0][stage]);
    await database.close();

    await service.restart();
    await endpoint.expectDelivery();
    expect((await untilRotated(api)).fingerprint).toBe(stage === 0 ? old : NEW);
    await service.restart();
    expect(file.read()).toHaveLength(stage === 0 ? 2 : 1);
    expect(readdirSync(config.data).includes(`master.key.retired-${old}`)).toBe(stage > 0);
    for (const { path } of tenants) expect(await api.all(`${path}/endpoints`)).toHaveLength(60);
  });

  it("does not start halfway through without both keys", async () => {
    const service = await startService({ masterKey: oldKey });
    const endpoint = await sealedEndpoint(service.api);
    await service.stop();
    const database = openSqlite(service.config.data);
    await database.commit(beginRotation(OLD, NEW));
    await database.close();

    await expect(service.restart()).rejects.toThrow(`the key ${NEW} is missing`);
    await expect(service.restart({ masterKey: newKey })).rejects.toThrow(`${OLD} is missing`);
    await service.restart({ masterKey: oldKey, newMasterKey: newKey });
    await untilRotated(service.api);
    await endpoint.expectDelivery();
  });
});

describe.skipIf(!hasPostgres)("rotating the master key on PostgreSQL", () => {
  it("goes node by node, and waits for every node to have the new key", async () => {
    const url = await freshDatabase();
    const first = await startNode(url, { masterKey: oldKey });
    const second = await startNode(url, { masterKey: oldKey, role: "api" });
    const endpoint = await sealedEndpoint(first.api);
    expect((await first.api.refused("POST", "/master-key/rotate")).status).toBe(422);

    await first.restart({ newMasterKey: newKey });
    expect(await first.api.refused("POST", "/master-key/rotate")).toMatchObject({
      status: 409,
      code: "nodes_lack_key",
    });
    await second.restart({ newMasterKey: newKey });
    await first.api.ok("POST", "/master-key/rotate");
    await endpoint.expectDelivery(second.api);
    const holder = { fingerprints: [OLD, NEW] };
    expect(await untilRotated(first.api)).toMatchObject({
      fingerprint: NEW,
      nodes: [holder, holder],
    });

    // The second node has not been told, and must not seal under the old key again.
    await second.api.ok("PATCH", endpoint.path, { name: "Edited" });
    const later = await sealedEndpoint(second.api);
    for (const node of [first, second]) {
      await node.restart({ masterKey: newKey, newMasterKey: undefined });
      await endpoint.expectDelivery(second.api);
      await later.expectDelivery(first.api);
    }
    await expect(startNode(url, { masterKey: oldKey })).rejects.toThrow("is not the one");
  });
});
