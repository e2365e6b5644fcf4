import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/base/clock.js";
import { eventually } from "../support/api.js";
import { hang, type Responder, startReceiver } from "../support/receiver.js";
import { startServiceOnManualClock } from "../support/service.js";

const [s, m, h, d] = [SECOND, MINUTE, HOUR, DAY];

async function setUp(respond: Responder, settings: object = {}, random = () => 0) {
  const service = await startServiceOnManualClock({ random });
  const receiver = await startReceiver(respond);
  const tenant = await service.api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, event_types: ["*"], ...settings });
  const waitAfter = async (eventId: string, attempt_count: number) => {
    const delivery = await tenant.untilDelivery(eventId, { attempt_count });
    return delivery.next_attempt_at && Date.parse(delivery.next_attempt_at) - service.clock.now();
  };
  return { ...service, receiver, tenant, endpoint, waitAfter };
}

describe("the retry schedule", () => {
  it.each([
    [{ profile: "standard" }, [5 * s, 5 * m, 30 * m, 2 * h, 5 * h, 10 * h, 14 * h, 20 * h, d]],
    [{ profile: "suparse" }, [m, 5 * m, 15 * m, h, 6 * h, d, 2 * d]],
    [{ profile: "pdfscribe" }, [10 * s, m, 5 * m, 30 * m, 2 * h, 6 * h, 12 * h]],
    [{ profile: "plainterms" }, [5 * s, 30 * s, 5 * m, 30 * m, 2 * h]],
    [{ retry_schedule: [0.1, 604_800] }, [100, 7 * d]],
    [{ retry_schedule: [] }, []],
  ])("of %o runs to its end, with the same id and body", async (settings, schedule) => {
    const { tenant, receiver, clock, waitAfter } = await setUp(() => 500, settings);
    const { id } = await tenant.publish();
    const waits = [];
    for (let wait = await waitAfter(id, 1); wait; wait = await waitAfter(id, waits.length + 1)) {
      waits.push(wait);
      clock.advance(wait);
    }

    expect(waits).toEqual(schedule);
    const { attempts } = await tenant.untilDelivery(id, {
      status: "failed",
      last_status_code: 500,
    });
    expect(attempts.map(({ number }) => number)).toEqual(receiver.requests.map((_, at) => at + 1));
    expect(new Set(attempts.map(({ id }) => id)).size).toBe(schedule.length + 1);
    expect(new Set(receiver.requests.map(({ body }) => body.toString())).size).toBe(1);
  });

  it("signs each attempt with its own time, and is lengthened by at most 10% of jitter", async () => {
    const { tenant, receiver, clock, waitAfter } = await setUp(
      () => 500,
      { retry_schedule: [100] },
      () => 0.99999,
    );
    expect(await waitAfter((await tenant.publish()).id, 1)).toBe(110 * s);
    clock.advance(110 * s);
    await receiver.nth(2);
    const [first, second] = receiver.requests.map(({ headers }) =>
      Number(headers["webhook-timestamp"]),
    );
    expect(second - first).toBe(110);
  });

  it("runs from stored times, across a restart and a wait of days", async () => {
    const { tenant, receiver, clock, waitAfter, restart } = await setUp(() => 500, {
      retry_schedule: [604_800],
    });
    const { id } = await tenant.publish();
    await waitAfter(id, 1);
    receiver.respond = () => 204;
    clock.advance(6 * d);
    await restart();
    await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
    expect(await waitAfter(id, 1)).toBe(d);

    clock.advance(d);
    await tenant.untilDelivery(id, { status: "succeeded", attempt_count: 2 });
  });
});

describe("an answer", () => {
  const STATUSES = [200, 299, 301, 400, 404, 408, 409, 425, 429, 500, 503];

  it.each([
    ["standard", [301, 400, 404, 408, 409, 425, 429, 500, 503]],
    ["plainterms", [301, 400, 404, 408, 409, 425, 429, 500, 503]],
    ["suparse", [408, 409, 425, 429, 500, 503]],
    ["pdfscribe", [408, 409, 425, 429, 500, 503]],
  ])("is retried as the %s profile says", async (profile, retried) => {
    const { tenant } = await setUp(({ json }) => json.data.status, { profile });
    for (const status of STATUSES) {
      const expected = status < 300 ? "succeeded" : retried.includes(status) ? "pending" : "failed";
      const { id } = await tenant.publish({ status });
      expect(await tenant.untilDelivery(id, { attempt_count: 1 })).toMatchObject({
        status: expected,
        attempts: [
          { outcome: status < 300 ? "succeeded" : status < 400 ? "redirect" : "http_error" },
        ],
      });
    }
  });

  it("of 410 fails the delivery and disables a standard endpoint, in one step", async () => {
    const { api, tenant, endpoint } = await setUp((_, count) => (count === 1 ? 500 : 410));
    const waiting = await tenant.publish();
    await tenant.untilDelivery(waiting.id, { attempt_count: 1 });
    await tenant.untilDelivery((await tenant.publish()).id, { status: "failed" });

    expect(await api.ok("GET", endpoint.path)).toMatchObject({
      enabled: false,
      disabled_reason: "gone",
    });
    await tenant.untilDelivery(waiting.id, { status: "cancelled" });
  });

  it("of 410 from a former URL does not disable the endpoint", async () => {
    const { api, tenant, endpoint, receiver } = await setUp(hang);
    const { id } = await tenant.publish();
    const { response } = await receiver.nth(1);
    await api.ok("PATCH", endpoint.path, { url: `${receiver.url}/new` });
    response.writeHead(410).end();
    await tenant.untilDelivery(id, { status: "failed" });
    expect((await api.ok("GET", endpoint.path)).enabled).toBe(true);
  });

  it("can lengthen the wait with a valid Retry-After on 429 or 503, and never shorten it", async () => {
    const { tenant, clock, waitAfter } = await setUp(
      ({ json: { data }, response }) =>
        void response.writeHead(data.status, { "retry-after": data.value }).end(),
      { retry_schedule: [60] },
    );
    clock.advance(s - (clock.now() % s));
    const inAnHour = new Date(clock.now() + h).toUTCString();
    for (const [status, value, expected] of [
      [429, "120", 2 * m],
      [503, inAnHour, h],
      [503, "9999999999", d],
      [503, "5", m],
      [503, "-5", m],
      [503, "1.5", m],
      [503, "soon", m],
      [500, "120", m],
    ]) {
      expect(await waitAfter((await tenant.publish({ status, value })).id, 1), `${value}`).toBe(
        expected,
      );
    }
  });

  it("never puts a retry off by more than a day, jitter included", async () => {
    const { tenant, waitAfter } = await setUp(
      ({ response }) => void response.writeHead(429, { "retry-after": "9999999999" }).end(),
      {},
      () => 0.9,
    );
    expect(await waitAfter((await tenant.publish()).id, 1)).toBe(d);
  });

  it("that never comes is a timeout at the endpoint's deadline, and is retried", async () => {
    const { tenant, receiver, clock } = await setUp(hang, { timeout_seconds: 3 });
    const { id } = await tenant.publish();
    await receiver.nth(1);
    clock.advance(3 * s);
    const { attempts } = await tenant.untilDelivery(id, { status: "pending", attempt_count: 1 });
    expect(attempts).toMatchObject([
      {
        outcome: "timeout",
        error_message: "Request timed out",
        status_code: null,
        duration_ms: 3 * s,
      },
    ]);
  });

  it("is recorded whatever bytes it holds, up to 4 KiB", async () => {
    const odd = Buffer.concat([Buffer.from([0, 0xff, 0xc3]), Buffer.alloc(10_000, "é")]);
    const { tenant } = await setUp(({ response }) => void response.writeHead(200).end(odd));
    const { attempts } = await tenant.untilDelivery((await tenant.publish()).id, {
      status: "succeeded",
    });
    expect(attempts[0].response_body).toMatch(/^\ufffd+é{2000,}$/);
    expect(Buffer.byteLength(attempts[0].response_body)).toBeLessThanOrEqual(4096);
  });
});

describe("deliveries that fail together", () => {
  it("return spread out, and within the endpoint's slots", async () => {
    const { tenant, receiver, clock } = await setUp(
      () => 500,
      { retry_schedule: [1000] },
      Math.random,
    );
    await tenant.publishMany(10_000);
    await receiver.nth(10_000);
    const dueTimes = await eventually(async () => {
      const times = (await tenant.deliveries()).map(
        (it) => Date.parse(it.next_attempt_at) - clock.now(),
      );
      expect(Math.min(...times)).toBeGreaterThanOrEqual(1000 * s);
      return times;
    });
    const tenths = Array(11).fill(0);
    for (const time of dueTimes) tenths[Math.floor((time - 1000 * s) / (10 * s))]++;
    expect(Math.min(...tenths.slice(0, 10))).toBeGreaterThan(700);

    const healthy = await startReceiver();
    await tenant.addEndpoint({ url: healthy.url, event_types: ["other"] });
    receiver.respond = hang;
    clock.advance(1100 * s);
    await receiver.nth(10_016);
    await tenant.publish({}, "other");
    await healthy.nth(1);
    expect(receiver.requests).toHaveLength(10_016);
  });
});
