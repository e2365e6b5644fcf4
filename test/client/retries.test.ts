import { expect, test } from "vitest";
import { type ClientOptions, Waybill } from "../../src/client/index.js";
import { ManualClock } from "../support/manual-clock.js";
import { startReceiver } from "../support/receiver.js";

const EVENT = { type: "invoice.paid", data: {} };
const ACCEPTED = [202, {}, '{"id":"first","deliveries":1}'] as const;
const refusal = (status: number, headers = {}) =>
  [status, headers, '{"error":{"code":"busy","message":"Try again."}}'] as const;

/** A server that gives these answers in turn and then hangs, and a client whose waits take no time. */
async function start(
  answers: (readonly [number, Record<string, string>, string])[],
  options: Partial<ClientOptions> = {},
) {
  const clock = new ManualClock();
  const server = await startReceiver(({ response }, count) => {
    const answer = answers[count - 1];
    if (answer) response.writeHead(answer[0], answer[1]).end(answer[2]);
    return undefined;
  });
  const waits: number[] = [];
  const onRetry = (_: unknown, waitMs: number) => {
    waits.push(waitMs);
    queueMicrotask(() => clock.advance(waitMs));
  };
  const url = `http://127.0.0.1:${server.port}/`;
  return {
    clock,
    server,
    waits,
    waybill: new Waybill({ url, key: "k", clock, onRetry, ...options }),
  };
}

test("a publish is retried under one key, no sooner than Retry-After", async () => {
  const { waybill, server, waits } = await start([
    refusal(429, { "retry-after": "7" }),
    [502, {}, "<h1>Bad Gateway</h1>"],
    ACCEPTED,
  ]);
  expect(await waybill.events.publish("acme", EVENT)).toEqual({ id: "first", deliveries: 1 });
  expect(waits[0]).toBeGreaterThanOrEqual(7000);
  expect(waits[1]).toBeLessThan(1000);
  const keys = server.requests.map(({ headers }) => headers["idempotency-key"]);
  expect(keys).toEqual(Array(3).fill(expect.any(String)));
  expect(new Set(keys).size).toBe(1);
  expect(server.requests[0]?.url).toBe("/api/v1/tenants/acme/events");
});

test("it gives up after its retries, on a refusal, and on a Retry-After of an hour", async () => {
  const answers = [503, 503, 422].map((status) => refusal(status));
  const { waybill, server } = await start([...answers, refusal(503, { "retry-after": "3600" })], {
    retries: 1,
  });
  const publish = () => waybill.events.publish("acme", EVENT);
  await expect(publish()).rejects.toMatchObject({ status: 503, code: "busy" });
  await expect(publish()).rejects.toMatchObject({ status: 422 });
  await expect(publish()).rejects.toMatchObject({ retryAfterMs: 3_600_000 });
  expect(server.requests).toHaveLength(4);
});

test("a call that would do its work twice is never retried", async () => {
  const { waybill, server } = await start([refusal(503), refusal(503)]);
  await expect(waybill.endpoints.create("acme", { url: null })).rejects.toMatchObject({
    status: 503,
  });
  await expect(waybill.endpoints.rotateSecret("acme", "a")).rejects.toMatchObject({ status: 503 });
  expect(server.requests).toHaveLength(2);
});

test("a redirect or a web page is an error, and never a success", async () => {
  const { waybill } = await start([
    [301, { location: "/elsewhere" }, ""],
    [200, {}, "<html>"],
  ]);
  for (const message of [/redirect to \/elsewhere/, /status 200/]) {
    await expect(waybill.events.publish("acme", EVENT)).rejects.toMatchObject({
      code: "unexpected_answer",
      message: expect.stringMatching(message),
    });
  }
});

test("a try ends at its timeout", async () => {
  const { waybill, server, clock } = await start([]);
  const call = waybill.tenants.get("acme", { timeoutMs: 2000, retries: 0 });
  await server.nth(1);
  clock.advance(2000);
  await expect(call).rejects.toMatchObject({ code: "timeout", status: null });
});

test("a signal ends a request, and a wait, with its own reason", async () => {
  const [inWait, inRequest] = [new AbortController(), new AbortController()];
  const onRetry = () => queueMicrotask(() => inWait.abort("enough"));
  const { waybill, server } = await start([refusal(503)], { onRetry });
  await expect(waybill.tenants.get("acme", inWait)).rejects.toBe("enough");
  const call = waybill.tenants.get("acme", inRequest);
  await server.nth(2);
  inRequest.abort("stop");
  await expect(call).rejects.toBe("stop");
});

test("a url without a scheme is refused at once, and not tried as a server that is away", () => {
  expect(() => new Waybill({ url: "127.0.0.1:8420" })).toThrow('such as "http://127.0.0.1:8420"');
});
