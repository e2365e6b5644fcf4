import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { eventually } from "../support/api.js";
import { serve } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { hang, startReceiver } from "../support/receiver.js";

describe("kill -9", () => {
  it("costs an attempt that it cuts off no step of its schedule", async () => {
    const data = temporaryFolder();
    const first = await serve(["--data", data]);
    const receiver = await startReceiver(hang);
    const tenant = await first.api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, retry_schedule: [], timeout_seconds: 60 });
    const { id } = await tenant.publish();
    const cutOff = await receiver.nth(1);
    await first.end("SIGKILL");

    receiver.respond = () => 204;
    first.api.url = (await serve(["--data", data])).url;
    expect((await receiver.nth(2)).body).toEqual(cutOff.body);
    await tenant.untilDelivery(id, { status: "succeeded", attempt_count: 1 });
  });

  it("twenty times under load loses no event that got a 202", async () => {
    const data = temporaryFolder();
    let server = await serve(["--data", data]);
    const { api } = server;
    const receiver = await startReceiver((_, count) => (count % 10 === 0 ? 500 : 204));
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, retry_schedule: Array(20).fill(0.1) });
    const accepted: string[] = [];
    const progress = new EventEmitter();

    async function publishUntilCutOff(size: number) {
      for (;;) {
        const ids = await tenant.publishMany(size).catch(() => undefined);
        if (!ids) return;
        accepted.push(...ids);
        progress.emit("accepted");
      }
    }

    for (const count of fc.sample(fc.integer({ min: 20, max: 400 }), { seed: 9, numRuns: 20 })) {
      const killAt = accepted.length + count;
      const publishers = [1, 1, 1, 1, 1, 1, 5, 25].map(publishUntilCutOff);
      while (accepted.length < killAt) await once(progress, "accepted");
      await server.end("SIGKILL");
      await Promise.all(publishers);
      server = await serve(["--data", data]);
      api.url = server.url;
    }

    await tenant.untilNonePending();
    const acknowledged = receiver.requests.filter(({ response }) => response.statusCode === 204);
    const arrived = new Set(acknowledged.map(({ headers }) => headers["webhook-id"]));
    expect(accepted.filter((id) => !arrived.has(id))).toEqual([]);
    expect(await tenant.deliveries({ status: "failed" })).toEqual([]);
  }, 300_000);
});

describe.skipIf(process.platform !== "linux")("a full disk", () => {
  it("gets publishers a 503, loses nothing, and is recovered from without a restart", async () => {
    const data = temporaryFolder();
    const { api, url, child } = await serve(["--data", data]);
    const limitFiles = (size: number | string) =>
      execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${size}:`]);
    const receiver = await startReceiver(hang);
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
    const accepted = await tenant.publishMany(50);
    await receiver.nth(16);

    limitFiles(statSync(join(data, "waybill.db-wal")).size);
    const refusal = await api.call("POST", `${tenant.path}/events`, { type: "a", data: {} });
    expect(refusal).toMatchObject({
      status: 503,
      body: { error: { code: "storage_unavailable" } },
    });
    expect(refusal.headers.get("retry-after")).toBe("1");
    expect((await fetch(`${url}/readyz`)).status).toBe(503);
    receiver.respond = () => 204;
    for (const { response } of receiver.requests) response.writeHead(204).end();
    expect(await tenant.deliveries({ status: "pending" })).toHaveLength(50);

    limitFiles("unlimited");
    await eventually(async () => expect((await fetch(`${url}/readyz`)).status).toBe(200));
    accepted.push((await tenant.publish()).id);
    await tenant.untilNonePending();
    expect(receiver.requests.map(({ json }) => json.id).sort()).toEqual(accepted);
  });
});
