import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import { DAY, MINUTE } from "../../src/base/clock.js";
import { readProfile } from "../../src/profiles/profile-file.js";
import { type Api, eventually } from "../support/api.js";
import {
  browserTest,
  follow,
  heading,
  newPage,
  openConsole,
  press,
  see,
  visit,
} from "../support/browser.js";
import { ManualClock } from "../support/manual-clock.js";
import { startNode } from "../support/nodes.js";
import { startOutage } from "../support/outage.js";
import { INVOICE_PAID } from "../support/own-types.js";
import { freshDatabase, hasPostgres, openSession } from "../support/postgres.js";
import type { ServiceOptions } from "../support/service.js";
import {
  confirm,
  errorBeside,
  expectSound,
  field,
  HOSTILE,
  sendTest,
  startAdding,
  startTenant,
  takeSecret,
  tick,
} from "./steps.js";

async function openAsOperator(api: Api, link: string) {
  const page = await newPage();
  await page.goto((await api.ok("POST", "/console-links")).url);
  await follow(page, link);
  await heading(page, link);
  return page;
}

browserTest("an admin sets limits and order, and a reader finds who did", async () => {
  const { api, tenant, receiver } = await startTenant(() => 503);
  const page = await openConsole(tenant);
  await startAdding(page, "Standard Webhooks", receiver.url);
  await field(page, "Name").fill(HOSTILE);
  await field(page, "Waits between attempts").fill("1h");
  await field(page, "Requests a second").fill("fast");
  await field(page, "Requests open at once").fill("0");
  await tick(page, "checkbox", "Deliver each resource's events in order");
  await press(page, "Add endpoint");
  expect(await errorBeside(page, "Requests a second")).toContain("Enter a number");
  await field(page, "Requests a second").fill("2,5");
  await press(page, "Add endpoint");
  expect(await errorBeside(page, "Requests open at once")).toMatch(/^This .*1/);
  await expectSound(page, "limits");
  await field(page, "Requests open at once").fill("4");
  await press(page, "Add endpoint");
  await takeSecret(page);
  await see(page, "At most 2.5 requests a second");
  await see(page, "At most 4 requests");

  const event = { type: "invoice.paid", resource_id: "inv_1", data: {} };
  await api.ok("POST", `${tenant.path}/events`, event);
  const second = await api.ok("POST", `${tenant.path}/events`, event);
  const waiting = await tenant.untilDelivery(second.id, { next_attempt_at: null });
  await follow(page, "Edit");
  await field(page, "Requests a second").fill("");
  await press(page, "Save changes");
  await see(page, "Changes saved");
  expect(await api.all(`${tenant.path}/endpoints`)).toMatchObject([
    { rate_limit: null, max_in_flight: 4, ordered: true },
  ]);
  await visit(page, `${tenant.path}/deliveries?delivery=${waiting.id}`);
  await see(page, "Waiting for an earlier event");

  const reader = await openConsole(tenant, "reader");
  await follow(reader, "Audit log");
  await reader.locator("summary", { hasText: "Endpoint changed" }).click();
  await see(reader, "in the console");
  await see(reader, HOSTILE);
  expect(await reader.getByRole("cell").allTextContents()).toEqual(["rate_limit", "2.5", "–"]);
  await expectSound(reader, "a tenant's audit log");
  await reader.getByLabel("Action").selectOption("Endpoint added");
  await eventually(async () => expect(await reader.locator("summary").count()).toBe(1));
  await reader.getByLabel("Target id").fill("nothing");
  await see(reader, "No such change is on record");
});

browserTest("an endpoint that keeps failing says so, and why it was disabled", async () => {
  const { tenant, endpoint, clock, settle, untilEndpoint } = await startOutage({
    retry_schedule: [3600],
  });
  await tenant.publishMany(20);
  await eventually(async () => {
    expect((await tenant.deliveries()).filter((it) => it.attempt_count === 1)).toHaveLength(20);
  });
  clock.advance(MINUTE);
  await tenant.untilDelivery((await tenant.publish()).id, { attempt_count: 1 });
  await settle();
  await untilEndpoint({ circuit: "open", failing_since: expect.any(String) }, 100);
  const page = await openConsole(tenant);
  await visit(page, endpoint.path);
  await see(page, "Nothing has succeeded since");
  await see(page, "Deliveries are held");
  await expectSound(page, "a failing endpoint");

  await untilEndpoint({ disabled_reason: "failing" }, DAY);
  const later = await openConsole(tenant);
  await visit(later, endpoint.path);
  await see(later, "disabled, because its deliveries kept failing");

  await tenant.addEndpoint({ url: null, name: "Another" });
  await visit(later, `${tenant.path}/deliveries?endpoint=${endpoint.id}`);
  await press(later, "Recover a period");
  await confirm(later, "Recover");
  await see(later, "Enable this endpoint first.");
});

browserTest("the operator adds, edits and deletes an event type", async () => {
  const { api } = await startTenant();
  const page = await openAsOperator(api, "Event types");
  await press(page, "Add event type");
  await field(page, "Name").fill("task.failed");
  await see(page, "This is the name of a built-in event");
  await field(page, "Name").fill("invoice paid");
  await field(page, "Description").fill(HOSTILE);
  await confirm(page, "Save");
  expect(await errorBeside(page, "Name")).toContain("joined by dots");
  await field(page, "Name").fill("invoice.paid");
  await field(page, "Example data").fill('{"total": 1.10,}');
  await confirm(page, "Save");
  expect(await errorBeside(page, "Example data")).toContain("not JSON");
  await field(page, "Example data").fill('{"total": 1.10}');
  await field(page, "JSON Schema").fill('{"properties": {"total": {"type": "money"}}}');
  await confirm(page, "Save");
  expect(await errorBeside(page, "JSON Schema")).toContain("schema.properties.total.type");
  await expectSound(page, "an event type's form");
  await field(page, "JSON Schema").fill('{"required": ["total"]}');
  await confirm(page, "Save");
  await see(page.getByRole("table"), "Checked");
  await expectSound(page, "event types");

  await press(page, "Edit invoice.paid");
  await field(page, "JSON Schema").fill("");
  await confirm(page, "Save");
  await see(page, "No schema");
  expect((await api.call("GET", "/event-types/invoice.paid")).text).toContain('{"total":1.10}');
  await press(page, "Delete invoice.paid");
  await confirm(page, "Delete");
  await see(page, "No types of your own yet");
});

browserTest("a platform's own profile can be downloaded, and deleted if unused", async () => {
  const profiles = ["github", "stripe"].map((name) =>
    readProfile(`examples/profiles/${name}.json`),
  );
  const { api, tenant, receiver } = await startTenant(undefined, { profiles });
  const endpoint = await tenant.addEndpoint({ url: receiver.url, profile: "github" });
  const page = await openAsOperator(api, "Wire profiles");
  await expectSound(page, "profiles");
  await press(page, "Delete github");
  await confirm(page, "Delete");
  await see(page.getByRole("dialog").getByRole("alert"), "github");
  await confirm(page, "Cancel");
  await press(page, "Delete stripe");
  await confirm(page, "Delete");
  await see(page, "Deleted stripe");
  expect(await api.refused("GET", "/profiles/stripe")).toMatchObject({ status: 404 });

  const reader = await openConsole(tenant, "reader");
  await visit(reader, endpoint.path);
  await press(reader, "Verification code");
  await see(reader, '"github.json"');
  await expectSound(reader, "the kit's code");
  const saving = reader.waitForEvent("download");
  await press(reader, "Download github.json");
  expect(readProfile(await (await saving).path())).toEqual(profiles[0]);
});

browserTest("the operator turns on its own events, and makes a key for metrics", async () => {
  const { api, receiver } = await startTenant();
  const page = await openAsOperator(api, "Operations");
  await press(page, "Turn on operational events");
  await startAdding(page, "Standard Webhooks", receiver.url);
  await tick(page, "radio", "Only the events I choose");
  await tick(page, "checkbox", "waybill.endpoint.failing");
  await expectSound(page, "the operator's endpoint");
  await press(page, "Add endpoint");
  await takeSecret(page);
  await sendTest(page, "The test was delivered");
  expect(await api.all("/tenants/@operator/endpoints")).toMatchObject([
    { event_types: ["waybill.endpoint.failing"] },
  ]);

  await visit(page, "/operations");
  await see(page, "Your endpoints");
  await expectSound(page, "operations");
  await follow(page, "key");
  await press(page, "Create key");
  await tick(page, "radio", "Metrics");
  await confirm(page, "Create key");
  const headers = { authorization: `Bearer ${await takeSecret(page, "key")}` };
  expect((await fetch(`${api.url}/metrics`, { headers })).status).toBe(200);
  await follow(page, "Audit log");
  await see(page.locator("summary"), "Key created");
  await see(page.locator("summary"), "@operator");
  await expectSound(page, "the platform's audit log");
});

browserTest("the master key is rotated where the server has or can make a new one", async () => {
  async function rotate(options: ServiceOptions) {
    const { api } = await startTenant(undefined, options);
    const fingerprint = async () => (await api.ok("GET", "/master-key")).fingerprint;
    const before = await fingerprint();
    const page = await openAsOperator(api, "Operations");
    await see(page, before);
    await press(page, "Rotate master key");
    await expectSound(page, "rotating the master key");
    await confirm(page, "Rotate");
    return { page, before, fingerprint };
  }
  const masterKey = randomBytes(32);
  for (const options of [{}, { masterKey, newMasterKey: randomBytes(32) }]) {
    const { page, before, fingerprint } = await rotate(options);
    await see(page, "The new master key is in use");
    expect(await fingerprint()).not.toBe(before);
    await see(page, await fingerprint());
  }
  const { page } = await rotate({ masterKey });
  await see(page.getByRole("alert"), "Make the new key with openssl");
});

browserTest("a rejected outbox event shows its fault and its data", async ({ skip }) => {
  skip(!hasPostgres);
  const url = await freshDatabase();
  const { api } = await startNode(url);
  await api.newTenant("acme");
  await api.ok("PUT", "/event-types/invoice.paid", INVOICE_PAID);
  const data = `{"total": ${JSON.stringify(HOSTILE)}, "n": 1.10}`;
  await (await openSession(url)).query("SELECT waybill.publish('acme', 'invoice.paid', $1)", [
    data,
  ]);
  await eventually(async () => expect(await api.all("/rejected-events")).toHaveLength(1));
  const page = await openAsOperator(api, "Rejected events");
  await page.locator("summary").click();
  await see(page, "data.total");
  expect(await page.getByRole("group", { name: "Data" }).textContent()).toBe(data);
  await expectSound(page, "rejected events");
});

browserTest("past the limit on failed sign-ins, an ended session still leads back in", async () => {
  const clock = new ManualClock(Date.now());
  const { api, tenant } = await startTenant(undefined, { failedSignInLimit: 1, clock });
  const newKey = () => api.ok("POST", `${tenant.path}/keys`, { role: "admin" });
  const [first, second] = [await newKey(), await newKey()];
  const page = await newPage();
  async function signIn(key: string) {
    await page.getByLabel("API key").fill(key);
    await press(page, "Sign in");
  }
  await page.goto(`${api.url}/console/`);
  await signIn("wrong");
  await see(page, "This key is wrong, or");
  await signIn("wrong again");
  await see(page, "too many wrong ones");
  await signIn(first.key);
  await heading(page, "Endpoints");
  await api.ok("DELETE", `${tenant.path}/keys/${first.id}`);
  await see(page, "Your session has ended.");
  await signIn(second.key);
  await heading(page, "Endpoints");
});
