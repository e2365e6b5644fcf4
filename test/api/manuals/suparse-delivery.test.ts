// What Suparse's webhook manual says about how its events are delivered.
import { expect, it } from "vitest";
import { DAY, MINUTE, SECOND } from "../../../src/base/clock.js";
import { eventually } from "../../support/api.js";
import { judges } from "../../support/manual-verifiers.js";
import { captured, startPlatform } from "../../support/platform.js";
import { startTimedPlatform } from "../../support/timed-platform.js";

it("takes only a public HTTPS URL, and ten custom headers that it does not manage", async () => {
  const { refused } = await startPlatform({ trust: [] });
  const url = "https://customer.example/hooks";
  const eleven = Object.fromEntries([..."abcdefghijk"].map((name) => [name, "x"]));
  const managed = ["Content-Type", "User-Agent", "X-Suparse-Signature"];
  for (const settings of [
    ...[
      "http://customer.example",
      "https://localhost",
      "https://10.0.0.1",
      "https://[fe80::1]",
    ].map((url) => ({ url })),
    ...[eleven, { "X-Count": 1 }, ...managed.map((name) => ({ [name]: "x" }))].map((headers) => ({
      url,
      headers,
    })),
  ]) {
    const refusal = await refused("POST", "/endpoints", { profile: "suparse", ...settings });
    expect(refusal.status).toBe(422);
  }
});

it("posts JSON with the custom headers, which are masked, kept and cleared", async () => {
  const { api, task, listen } = await startPlatform();
  const { endpoint, requests } = await listen("suparse", {
    headers: { "X-Token": "s3cret-token" },
  });
  await api.ok("PATCH", endpoint.path, { name: "Finance" });
  await task("t", { status: "failed" });
  await api.ok("POST", `${endpoint.path}/test`);

  const sent = await requests();
  const headers = { "content-type": "application/json", "x-token": "s3cret-token" };
  expect(sent.map((request) => request.headers)).toMatchObject([headers, headers]);
  expect(sent[0]?.response.req.method).toBe("POST");
  const { text } = await api.call("GET", endpoint.path);
  for (const secret of ["s3cret-token", endpoint.secret]) expect(text).not.toContain(secret);

  await api.ok("PATCH", endpoint.path, { headers: {} });
  await task("u", { status: "failed" });
  expect((await requests())[0]?.headers).not.toHaveProperty("x-token");
});

it("takes any 2xx, retries passing failures, and no others", async () => {
  const { answeredWith, receiver } = await startTimedPlatform("suparse");
  const verdicts = {
    succeeded: [200, 202, 204, 299],
    pending: [408, 409, 425, 429, 500, 503, 599],
    failed: [301, 307, 400, 401, 404, 410, 422],
  };
  for (const [status, codes] of Object.entries(verdicts)) {
    for (const code of codes) {
      const delivery = await answeredWith(code, { location: `${receiver.url}/moved` });
      expect(delivery).toMatchObject({ status, last_status_code: code });
    }
  }
  expect(receiver.requests.filter(({ url }) => url.endsWith("/moved"))).toEqual([]);
});

it("makes eight attempts, also after network failures", async () => {
  const { cause, waitsOf } = await startTimedPlatform("suparse", ({ response }, count) =>
    count === 1 ? void response.destroy() : 500,
  );
  expect(await waitsOf(await cause())).toEqual([60, 300, 900, 3600, 21_600, 86_400, 172_800]);
});

it("lets Retry-After on 429 or 503 extend the wait", async () => {
  const { answeredWith } = await startTimedPlatform("suparse");
  const waitAfter = async (status: number, seconds: string) =>
    (await answeredWith(status, { "retry-after": seconds })).wait;
  expect([await waitAfter(429, "600"), await waitAfter(503, "600")]).toEqual([600, 600]);
  expect([await waitAfter(500, "600"), await waitAfter(429, "1")]).toEqual([60, 60]);
});

it("waits 30 seconds for an answer", async () => {
  const { answeredAfter } = await startTimedPlatform("suparse");
  expect(await answeredAfter(30 * SECOND - 1)).toMatchObject({ outcome: "succeeded" });
  expect(await answeredAfter(30 * SECOND)).toMatchObject({ outcome: "timeout" });
});

it("sends a test once, and never redelivers it", async () => {
  const { api, tenant, endpoint, refused } = await startTimedPlatform("suparse", () => 503);
  const { delivery_id: id } = await api.ok("POST", `${endpoint.path}/test`);
  await tenant.untilNonePending();
  expect(await tenant.delivery(id)).toMatchObject({ status: "failed", attempt_count: 1 });
  expect(await refused("POST", `/deliveries/${id}/redeliver`)).toMatchObject({ status: 409 });
});

it("cancels pending deliveries when the URL, headers or enabled state change", async () => {
  const { api, tenant, endpoint, answeredWith, refused } = await startTimedPlatform("suparse");
  let id = "";
  for (const edit of [{ url: `${endpoint.url}/2` }, { headers: { a: "b" } }, { enabled: false }]) {
    ({ id } = await answeredWith(500));
    await api.ok("PATCH", endpoint.path, edit);
    expect(await tenant.delivery(id)).toMatchObject({ status: "cancelled" });
  }
  expect(await refused("POST", `/deliveries/${id}/redeliver`)).toMatchObject({ status: 409 });
  await api.ok("PATCH", endpoint.path, { enabled: true });
  const again = await api.call("POST", `${tenant.path}/deliveries/${id}/redeliver`);
  expect(again.status).toBe(202);
});

it("keeps a payload through retries and redelivery, with the endpoint's current settings", async () => {
  const { api, tenant, clock, endpoint, receiver, task, document, post, afterAttempt } =
    await startTimedPlatform("suparse", (_request, count) => (count === 1 ? 500 : 400));
  const filterBy = (group: string) =>
    api.ok("PATCH", endpoint.path, { filters: { template_group_ids: [group] } });
  await filterBy("invoice");
  const documents = ["invoice", "receipt"].map((id) => captured(id, { template_id: id }));
  const eventId = (await task("t", { status: "succeeded", documents })).events.at(-1).id;
  await afterAttempt(eventId, 1);

  await filterBy("receipt");
  await document("invoice", { status: "captured", revision: 1, extraction_data: { total: 2 } });
  clock.advance(2 * MINUTE);
  const failed = await afterAttempt(eventId, 2);
  await api.ok("PATCH", endpoint.path, { url: `${endpoint.url}/new`, headers: { "x-new": "1" } });
  const { secret } = await api.ok("POST", `${endpoint.path}/rotate-secret`, {});
  await post(`/deliveries/${failed.id}/redeliver`);
  await tenant.untilNonePending();

  const [first, third] = [await receiver.nth(1), await receiver.nth(3)];
  expect(first.json).toMatchObject({ id: eventId, data: { documents: [{ id: "invoice" }] } });
  expect(receiver.requests.map(({ body }) => `${body}`)).toEqual(
    Array(3).fill(failed.request_body),
  );
  expect(receiver.requests.map(({ headers }) => headers["x-suparse-delivery-id"])).toEqual([
    failed.id,
    failed.id,
    expect.not.stringContaining(failed.id),
  ]);
  expect([third.url, third.headers["x-new"]]).toEqual(["/hooks/new", "1"]);
  judges.suparse(third, secret);
  expect(() => judges.suparse(third, endpoint.secret)).toThrow("wrong signature");
});

it("keeps history for 30 days after the last delivery, which a redelivery extends", async () => {
  const { tenant, clock, answeredWith, post } = await startTimedPlatform("suparse");
  const [, redelivered] = [await answeredWith(400), await answeredWith(400)];
  clock.advance(30 * DAY - MINUTE);
  await post(`/deliveries/${redelivered.id}/redeliver`);
  await tenant.untilNonePending();
  expect(await tenant.deliveries()).toHaveLength(3);

  clock.advance(2 * MINUTE);
  const kept = { event_id: redelivered.event_id };
  await eventually(async () => expect(await tenant.deliveries()).toMatchObject([kept, kept]));
});
