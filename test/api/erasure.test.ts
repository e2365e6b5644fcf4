import { describe, expect, it } from "vitest";
import { DAY, MINUTE } from "../../src/base/clock.js";
import { sql } from "../../src/store/sql.js";
import { eventually } from "../support/api.js";
import { hang, startReceiver } from "../support/receiver.js";
import { onPostgres, startServiceOnManualClock } from "../support/service.js";

type Service = Awaited<ReturnType<typeof startServiceOnManualClock>>;

function untilNoCopyOf({ storedBytes }: Service, ...texts: string[]) {
  return eventually(async () => {
    const bytes = await storedBytes();
    expect(texts.filter((text) => bytes.includes(text))).toEqual([]);
  });
}

describe("retention", () => {
  it("counts 30 days from an event's last finished delivery, and keeps a pending one", async () => {
    const { api, clock } = await startServiceOnManualClock();
    const receiver = await startReceiver(({ json }) => json.data.status);
    const tenant = await api.newTenant();
    const undelivered = (await tenant.publish()).id;
    await tenant.addEndpoint({ url: receiver.url, retry_schedule: Array(20).fill(604_800) });
    const [delivered, redelivered, pending] = await tenant.publishMany(3, (at) => ({
      status: at < 2 ? 204 : 500,
    }));
    const kept = async () => (await api.all(`${tenant.path}/events`)).map(({ id }) => id).reverse();
    const pass = async (ms: number, attempt_count: number) => {
      clock.advance(ms);
      await tenant.untilDelivery(pending, { attempt_count });
    };
    await tenant.untilDelivery(delivered, { status: "succeeded" });
    const first = await tenant.untilDelivery(redelivered, { status: "succeeded" });
    await pass(0, 1);

    await pass(30 * DAY - MINUTE, 2);
    await api.ok("POST", `${tenant.path}/deliveries/${first.id}/redeliver`);
    await tenant.untilDelivery(redelivered, { status: "succeeded" });
    expect(await kept()).toEqual([undelivered, delivered, redelivered, pending]);

    await pass(2 * MINUTE, 2);
    await eventually(async () => expect(await kept()).toEqual([redelivered, pending]));
    expect(await tenant.deliveries({ event_id: delivered })).toEqual([]);
    await pass(30 * DAY, 3);
    await eventually(async () => expect(await kept()).toEqual([pending]));
  });

  it("leaves no copy of a payload or an answer, and frees the idempotency key", async () => {
    const service = await startServiceOnManualClock({ retentionDays: 0.5 });
    const { api, clock } = service;
    const receiver = await startReceiver(
      ({ response }, count) => void response.writeHead(count > 1 ? 200 : 500).end("answer-text"),
    );
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const publish = (text: string) =>
      api.ok(
        "POST",
        `${tenant.path}/events`,
        { type: "a", data: { text } },
        { "idempotency-key": "k" },
      );
    const { id } = await publish("payload-text ".repeat(2000));
    await tenant.untilDelivery(id, { attempt_count: 1 });
    clock.advance(MINUTE);
    await tenant.untilNonePending();
    expect((await service.storedBytes()).includes("answer-text")).toBe(true);

    clock.advance(DAY);
    await untilNoCopyOf(service, "payload-text", "answer-text", id);
    expect((await publish("other")).id).not.toBe(id);
  });

  // PostgreSQL's own vacuum decides when space is used again.
  it.skipIf(onPostgres)("frees space that later events use again", async () => {
    const { api, clock, server } = await startServiceOnManualClock();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const sizes: number[] = [];
    for (let month = 0; month < 3; month++) {
      await tenant.publishMany(400, (index) => ({ text: "x".repeat(index * 50) }));
      await tenant.untilNonePending();
      const [{ bytes }] = await server.services.database.read<{ bytes: number }>(
        sql`SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size`,
      );
      sizes.push(bytes);
      clock.advance(31 * DAY);
      await eventually(async () => expect(await tenant.deliveries()).toEqual([]));
    }
    expect(sizes[0]).toBeGreaterThan(4_096_000);
    expect(sizes[2]).toBeLessThan(sizes[0] * 1.1);
  });
});

describe("erasing a tenant", () => {
  it("ends its keys and deliveries at once, frees its id, and leaves no copy of its data", async () => {
    const service = await startServiceOnManualClock();
    const { api, clock } = service;
    const receiver = await startReceiver(hang);
    const [tenant, neighbour] = [await api.newTenant("acme"), await api.newTenant()];
    await api.ok("PUT", tenant.path, { name: "tenant-name" });
    const admin = await tenant.newKey("admin");
    await admin.ok("POST", `${tenant.path}/endpoints`, { url: `${receiver.url}/endpoint-path` });
    await tenant.publishMany(2500, () => ({ text: "payload-text" }));
    const neighboursEvent = await neighbour.publish();
    await receiver.nth(16);

    expect((await api.call("DELETE", tenant.path)).status).toBe(204);
    expect((await api.refused("GET", tenant.path)).status).toBe(404);
    expect(
      (await api.refused("POST", `${tenant.path}/events`, { type: "a", data: {} })).status,
    ).toBe(404);
    expect((await api.call("PUT", tenant.path)).status).toBe(201);
    expect((await admin.refused("GET", tenant.path)).status).toBe(401);
    for (const list of ["events", "deliveries", "endpoints", "keys"]) {
      expect(await api.all(`${tenant.path}/${list}`)).toEqual([]);
    }

    const successorsEvent = await tenant.publish();
    await untilNoCopyOf(service, "payload-text", "tenant-name", "endpoint-path");
    for (const { response } of receiver.requests) response.end("late-answer");
    clock.advance(2 * MINUTE);
    await service.restart();
    await untilNoCopyOf(service, "late-answer");
    expect(receiver.requests).toHaveLength(16);
    expect(await api.all(`${tenant.path}/events`)).toMatchObject([{ id: successorsEvent.id }]);
    expect(await api.all(`${neighbour.path}/events`)).toMatchObject([{ id: neighboursEvent.id }]);
  });
});
