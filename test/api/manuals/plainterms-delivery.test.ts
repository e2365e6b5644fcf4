// What Plainterms' webhook manual says about how its events are delivered.
import { expect, it } from "vitest";
import { SECOND } from "../../../src/base/clock.js";
import { judges } from "../../support/manual-verifiers.js";
import { startPlatform } from "../../support/platform.js";
import { hang } from "../../support/receiver.js";
import { startTimedPlatform } from "../../support/timed-platform.js";

it("signs with a generated or custom secret, or not at all", async () => {
  const { api, endpoint, receiver, cause } = await startTimedPlatform("plainterms");
  const rotate = (secret: string) => api.call("POST", `${endpoint.path}/rotate-secret`, { secret });
  expect(endpoint.secret).toMatch(/^whsec_[0-9a-f]{64}$/);
  await cause();
  judges.plainterms(await receiver.nth(1), endpoint.secret);

  const statuses = [];
  for (const length of [15, 513, 512, 16])
    statuses.push((await rotate(` ${"s".repeat(length)} `)).status);
  expect(statuses).toEqual([422, 422, 200, 200]);
  await cause();
  judges.plainterms(await receiver.nth(2), "s".repeat(16));

  await api.ok("DELETE", `${endpoint.path}/secret`);
  const eventId = await cause();
  const { headers } = await receiver.nth(3);
  expect(headers).toMatchObject({
    "content-type": "application/json",
    "webhook-id": eventId,
    "webhook-timestamp": expect.stringMatching(/^\d{10}$/),
  });
  expect(headers).not.toHaveProperty("webhook-signature");
});

it("retries five times, with the same Webhook-Id and download_url", async () => {
  const { cause, waitsOf, receiver } = await startTimedPlatform("plainterms", () => 400);
  const eventId = await cause();
  expect(await waitsOf(eventId)).toHaveLength(5);
  const sent = receiver.requests.map(({ headers, json }) => [
    headers["webhook-id"],
    json.download_url,
  ]);
  expect(sent).toEqual(Array(6).fill([eventId, expect.stringMatching(/\/documents\/id1\.pdf$/)]));
});

it("takes any 2xx, and retries every other answer", async () => {
  const { answeredWith } = await startTimedPlatform("plainterms");
  for (const code of [200, 299]) expect((await answeredWith(code)).status).toBe("succeeded");
  for (const code of [301, 404, 410, 500])
    expect((await answeredWith(code)).status).toBe("pending");
});

it("times out after 10 seconds", async () => {
  const { answeredAfter } = await startTimedPlatform("plainterms");
  expect(await answeredAfter(10 * SECOND - 1)).toMatchObject({ outcome: "succeeded" });
  expect(await answeredAfter(10 * SECOND)).toMatchObject({ error_message: "Request timed out" });
});

it("delivers to each enabled endpoint independently", async () => {
  const { tenant, document, listen } = await startPlatform();
  const stuck = await listen("plainterms", {}, hang);
  await listen("plainterms", { enabled: false });
  const healthy = await listen("plainterms");
  await document("a", { status: "captured" });

  await Promise.all([stuck.receiver.nth(1), healthy.receiver.nth(1)]);
  expect(await tenant.deliveries()).toHaveLength(2);
});

it("keeps a log that can be filtered and searched, with answers cut and redacted", async () => {
  const { tenant, document, listen } = await startPlatform();
  const answer = `kept Bearer abcdefghijklmnopqrstuvwxyz012345 ${"x ".repeat(5000)}`;
  await listen("plainterms", {}, ({ response }) => void response.end(answer));
  const [event] = (await document("a", { status: "captured", pdf_expected: true })).events;
  await document("b", { status: "rejected" });
  await tenant.untilNonePending();

  for (const filter of [{ event_type: event.type }, { q: event.id }, { q: "documents/a.pdf" }]) {
    const found = await tenant.deliveries({ status: "succeeded", ...filter });
    expect(found).toMatchObject([{ event_id: event.id, event_type: "document.captured" }]);
  }
  const found = await tenant.deliveries({ q: "kept" });
  expect(found).toHaveLength(2);
  const [{ response_body: stored }] = (await tenant.delivery(found[0].id)).attempts;
  expect(stored.length).toBeLessThan(4200);
  expect(stored).not.toContain("abcdefghijklmnopqrstuvwxyz");
});
