// What PDFScribe's webhook manual says a receiver sees. The credit tests cover its notifications.
import { expect, it } from "vitest";
import { MINUTE } from "../../../src/base/clock.js";
import { judges } from "../../support/manual-verifiers.js";
import { AN_ISO_TIME, captured, startPlatform } from "../../support/platform.js";
import { startTimedPlatform } from "../../support/timed-platform.js";

it("takes only a public HTTPS name on port 443, with no credentials, query or fragment", async () => {
  const { tenant, refused } = await startPlatform({ trust: [] });
  const base = "https://customer.example";
  for (const url of [
    "http://customer.example/",
    "https://10.0.0.1/",
    "https://8.8.8.8/",
    "https://user:password@customer.example/",
    ...[":8443/", "/?a=b", "/#top"].map((rest) => base + rest),
  ]) {
    expect((await refused("POST", "/endpoints", { profile: "pdfscribe", url })).status).toBe(422);
  }
  const { event_types } = await tenant.addEndpoint({ profile: "pdfscribe", url: `${base}:443/in` });
  expect(event_types).toEqual(
    expect.arrayContaining(["credit.threshold_reached", "credit.exhausted"]),
  );
});

it("sends each extraction event in the version 1 envelope, and the test event", async () => {
  const { api, task, listen } = await startPlatform();
  const inbox = await listen("pdfscribe");
  const rejected = { id: "c", status: "rejected" };
  await task("t", { status: "queued" });
  await task("t", { status: "processing" });
  await task("t", { status: "succeeded", documents: [captured("a")] });
  await task("u", { status: "split", document_count: 2, documents: [captured("b"), rejected] });
  await task("v", { status: "failed", error: { message: "No text." } });
  await task("w", { status: "cancelled" });
  await api.ok("POST", `${inbox.endpoint.path}/test`);

  const envelope = (type: string, resource_id: string | null, data: object) => {
    return { id: expect.any(String), type, version: 1, resource_id, created_at: AN_ISO_TIME, data };
  };
  const extraction = (id: string, status: string, count: number | null, error: unknown = null) =>
    envelope(`extraction.${status}`, id, { task_id: id, status, document_count: count, error });
  expect(await inbox.events()).toEqual([
    extraction("t", "queued", null),
    extraction("t", "processing", null),
    extraction("t", "succeeded", 1),
    extraction("u", "partially_succeeded", 2),
    extraction("v", "failed", 0, { code: "processing_failed", message: "No text." }),
    extraction("w", "cancelled", 0),
    envelope("webhook.test", null, { test: true }),
  ]);
});

it("gives an extraction's current state at /extractions/{id}", async () => {
  const { tenant, task, document } = await startPlatform();
  const key = await tenant.newKey("results");
  const current = () => key.ok("GET", "/extractions/t");
  await task("t", { status: "waiting", waiting_for: "password" });
  expect(await current()).toMatchObject({ id: "t", status: "waiting", waiting_for: "password" });
  await task("t", { status: "split", document_count: 1 });
  expect(await current()).toMatchObject({ status: "processing", waiting_for: null });
  await document("a", { status: "rejected", task_id: "t" });
  expect(await current()).toMatchObject({ status: "failed", completed_at: AN_ISO_TIME });
});

it("signs a retry with the current key and its version, and with no other", async () => {
  const { api, clock, endpoint, receiver, answeredWith } = await startTimedPlatform("pdfscribe");
  await answeredWith(500);
  const { secret } = await api.ok("POST", `${endpoint.path}/rotate-secret`, {});
  clock.advance(MINUTE);

  const [first, retry] = [await receiver.nth(1), await receiver.nth(2)];
  expect([first, retry].map(({ headers }) => headers["pdfscribe-key-version"])).toEqual(["1", "2"]);
  expect(retry.body).toEqual(first.body);
  judges.pdfscribe(retry, secret);
  expect(() => judges.pdfscribe(retry, endpoint.secret)).toThrow("wrong signature");
});

it("bounds its retries, follows no redirect, and names each attempt's outcome", async () => {
  const { answeredWith, waitsOf, receiver } = await startTimedPlatform("pdfscribe");
  expect(await answeredWith(302, { location: `${receiver.url}/moved` })).toMatchObject({
    status: "failed",
    attempts: [{ outcome: "redirect" }],
  });
  expect(await waitsOf((await answeredWith(500)).event_id)).toHaveLength(7);
  expect(receiver.requests.map(({ url }) => url)).toEqual(Array(9).fill("/hooks"));
});

it("replays the same event id and payload, within a budget", async () => {
  const { answeredWith, post, refused, requests } = await startTimedPlatform("pdfscribe");
  const { id, event_id, request_body } = await answeredWith(204);
  for (let replay = 0; replay < 20; replay++) await post(`/deliveries/${id}/redeliver`);

  expect(await refused("POST", `/deliveries/${id}/redeliver`)).toMatchObject({ status: 429 });
  const sent = (await requests()).map((it) => `${it.headers["pdfscribe-event-id"]} ${it.body}`);
  expect(sent).toEqual(Array(21).fill(`${event_id} ${request_body}`));
});

it("logs no secret, key or document content", async () => {
  const { service, api, task, listen } = await startPlatform();
  const { endpoint, events } = await listen("pdfscribe", { event_types: ["*"] }, () => 400);
  const documents = [captured("a", { extraction_data: { iban: "private-content" } })];
  await task("t", { status: "succeeded", documents });
  await events();

  const log = service.logLines.join("");
  expect(log).toContain("request_id");
  for (const text of [endpoint.secret, api.key, "private-content"]) expect(log).not.toContain(text);
});
