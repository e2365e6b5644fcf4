import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/base/clock.js";
import { advanceUntil } from "../support/endpoint-health.js";
import { CONTACT, startOutage } from "../support/outage.js";

/** Publishes through an outage of this length, then repairs the receiver. */
async function sufferOutage(lengthMs: number, steps: number, settings: object) {
  const outage = await startOutage(settings);
  const { api, tenant, clock, endpoint, settle } = outage;
  const since = new Date(clock.now());
  const published: string[] = [];
  for (let step = 0; step < steps; step++) {
    published.push(...(await tenant.publishMany(12)));
    await settle();
    clock.advance(lengthMs / steps);
  }
  const recover = (more: object = {}) =>
    api.ok("POST", `${endpoint.path}/recover`, { since, ...more });
  const untilAllDelivered = async () => {
    await settle();
    await advanceUntil(clock, 10 * MINUTE, async () => {
      await settle();
      expect(outage.acknowledged).toEqual(new Set(published));
    });
  };
  return { ...outage, published, recover, untilAllDelivered };
}

test.each(["standard", "brief", "one-attempt"])(
  "after six hours down on a %s schedule, one recover at most delivers everything",
  async (kind) => {
    const schedules = { standard: null, brief: [10, 60, 300, 1800], "one-attempt": [] };
    const retry_schedule = schedules[kind as keyof typeof schedules];
    const outage = await sufferOutage(6 * HOUR, 12, { retry_schedule });
    await outage.untilEndpoint({ enabled: true, circuit: "open" });
    outage.repair();
    await outage.untilEndpoint({ circuit: "closed" }, 10 * SECOND);
    const { deliveries } = await outage.recover();
    if (kind === "standard") expect(deliveries).toBe(0);
    await outage.untilAllDelivered();
    expect(await outage.recover()).toEqual({ deliveries: 0 });
    expect((await outage.news()).map(({ type }) => type)).toEqual(["failing", "recovered"]);
  },
);

test("after six days down the endpoint is disabled, and one recover delivers everything", async () => {
  const outage = await sufferOutage(6 * DAY, 24, {});
  const { api, tenant, endpoint, smtp, published } = outage;
  await outage.untilEndpoint({ enabled: false, disabled_reason: "failing" }, 10 * SECOND);
  published.push(...(await tenant.publishMany(5)));
  const mail = await smtp.received(2);
  expect(mail.map(({ to, headers }) => [to, headers.subject])).toEqual([
    [[CONTACT], "A webhook endpoint of Acme Ltd is failing"],
    [[CONTACT], "A webhook endpoint of Acme Ltd has been disabled"],
  ]);
  expect(mail[1]?.text).toContain(`Endpoint: ${endpoint.id}`);
  expect(mail[1]?.text).not.toContain("hush");

  outage.repair();
  await api.ok("PATCH", endpoint.path, { enabled: true });
  expect(await outage.recover({ include_missed: true })).toEqual({ deliveries: published.length });
  await outage.untilAllDelivered();
  expect(await outage.recover({ include_missed: true })).toEqual({ deliveries: 0 });
  await outage.untilEndpoint({ enabled: true, circuit: "closed", failing_since: null });
  expect(await outage.news()).toMatchObject([
    { type: "failing" },
    { type: "disabled", reason: "failing" },
    { type: "recovered" },
  ]);
});

test("the operator sets the period, and enabling starts it anew", async () => {
  const { api, tenant, endpoint, untilEndpoint, after, clock } = await startOutage(
    { retry_schedule: Array(20).fill(60) },
    { disableAfterDays: 10 / (24 * 60) },
  );
  const startedAt = clock.now();
  await tenant.publish();
  await untilEndpoint({ disabled_reason: "failing" }, 20 * SECOND);
  expect(clock.now() - startedAt).toBeGreaterThanOrEqual(10 * MINUTE);

  await api.ok("PATCH", endpoint.path, { enabled: true });
  await tenant.untilDelivery((await tenant.publish()).id, { attempt_count: 1 });
  for (let retry = 0; retry < 4; retry++) await after(70 * SECOND);
  await untilEndpoint({ enabled: true }, 0);
});

test("many answers of 410 disable an endpoint, and are told of, once", async () => {
  const { api, tenant, receiver, untilEndpoint, news, smtp } = await startOutage();
  receiver.respond = () => 410;
  await tenant.publishMany(30);
  await untilEndpoint({ disabled_reason: "gone" }, 0);
  await tenant.untilNonePending();
  expect(await news()).toMatchObject([{ type: "disabled", reason: "gone" }]);
  expect((await smtp.received(1))[0]?.text).toContain("HTTP 410");
  expect(await api.all(`${tenant.path}/audit-log?action=endpoint.updated`)).toMatchObject([
    {
      actor: { type: "system" },
      changes: [
        { field: "enabled", to: false },
        { field: "disabled_reason", to: "gone" },
      ],
    },
  ]);
});
