import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { verify } from "../../src/receiver/index.js";
import {
  browserTest,
  choose,
  follow,
  heading,
  openConsole,
  press,
  see,
} from "../support/browser.js";
import { hang, type Received } from "../support/receiver.js";
import {
  confirm,
  errorBeside,
  expectRows,
  field,
  openDelivery,
  requestBody,
  sendTest,
  startAdding,
  startTenant,
  takeSecret,
  tick,
} from "./steps.js";

function verified(profile: string, secret: string, { headers, body }: Received) {
  return verify({ profile, secret, headers, body });
}

/** Runs the code that the console showed, as its reader would. */
function runRecipe(code: string, secret: string, { headers, body }: Received) {
  const call = `console.log(verify(...${JSON.stringify([secret, headers, body.toString()])}).type)`;
  return execFileSync(process.execPath, ["--input-type=module", "-e", code + call], {
    encoding: "utf8",
  }).trim();
}

browserTest("Suparse: set up with headers and filters, then rotate while disabled", async () => {
  const { api, tenant, receiver } = await startTenant();
  const page = await openConsole(tenant, "admin", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const finish = (id: string, source: string) =>
    api.ok("PUT", `${tenant.path}/tasks/${id}`, {
      status: "succeeded",
      ingest_source: source,
      documents: [],
    });

  await startAdding(page, "Suparse", receiver.url);
  await field(page, "Name").fill("Finance");
  await tick(page, "checkbox", "task.failed");
  await tick(page, "checkbox", "Emails");
  await field(page, "Waits between attempts").fill("1 day");
  await press(page, "Add header");
  await page.evaluate(
    `navigator.clipboard.writeText('{"Authorization": "Bearer gate", "Host": "x"}')`,
  );
  await field(page, "Header 1 name").press("ControlOrMeta+V");
  await press(page, "Add endpoint");
  expect(await errorBeside(page, "Header 2 value")).toMatch(
    /^This is a header that Waybill manages/,
  );
  await press(page, "Remove header 2");
  await press(page, "Add endpoint");

  const code = await page.getByRole("group", { name: "Verification code" }).innerText();
  await press(page, "Copy secret");
  await page.keyboard.press("Escape");
  const secret = await takeSecret(page);
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(secret);
  await heading(page, "Finance");
  await see(page, "Authorization: ••••••");
  expect(await page.content()).not.toContain(secret);
  expect(await api.all(`${tenant.path}/endpoints`)).toMatchObject([
    { event_types: ["task.completed"], filters: { ingest_sources: ["email"] } },
  ]);
  await sendTest(page, /answered 204 in \d/);
  expect(runRecipe(code, secret, await receiver.nth(1))).toBe("endpoint.test");

  receiver.respond = () => 503;
  await finish("mailed", "email");
  await follow(page, "Delivery history");
  await expectRows(page, /Pending.*task\.completed.*503/, /Succeeded.*endpoint\.test/);
  await see(await openDelivery(page, /Pending/), "Next retry");
  await page.keyboard.press("Escape");

  await follow(page, "Edit");
  await field(page, "URL").fill(`${receiver.url}/moved`);
  await press(page, "Save changes");
  await see(page, "This cancels 1 pending delivery");
  await confirm(page, "Cancel");
  await field(page, "URL").fill(receiver.url);
  await field(page, "Name").fill("Accounts");
  await press(page, "Save changes");
  await heading(page, "Accounts");
  expect(await tenant.deliveries({ status: "pending" })).toHaveLength(1);

  await choose(page, "More actions", "Disable");
  await see(page, "This cancels 1 pending delivery");
  await confirm(page, "Disable");
  await press(page, "Rotate secret");
  await confirm(page, "Rotate secret");
  const rotated = await takeSecret(page);
  receiver.respond = () => 200;
  await finish("missed", "email");
  await press(page, "Enable");
  await sendTest(page, "answered 200");
  await follow(page, "Delivery history");
  const drawer = await openDelivery(page, /Cancelled/);
  await press(drawer, "Redeliver");
  await drawer.getByRole("heading", { name: "task.completed Succeeded" }).waitFor();

  const redelivered = await receiver.nth(4);
  expect(verified("suparse", rotated, redelivered).type).toBe("task.completed");
  expect(redelivered.headers.authorization).toBe("Bearer gate");
  expect(await requestBody(page)).toBe((await receiver.nth(2)).body.toString());
  await page.keyboard.press("Escape");

  await choose(page, "More actions", "Recover a period");
  await confirm(page, "Recover");
  await see(page, "No event in this period needs sending.");
  await tick(page, "checkbox", "Also send events that it never got");
  await confirm(page, "Recover");
  expect((await receiver.nth(5)).json.data.task.id).toBe("missed");

  await finish("uploaded", "upload");
  await follow(page, "Troubleshoot");
  await field(page, "Task, document or event id").fill(' "uploaded" ');
  await press(page, "Look up");
  await see(page.getByRole("list", { name: "task.completed" }), "Filtered out");
  await see(page.getByRole("list", { name: "extraction.succeeded" }), "Not subscribed");
});

browserTest(
  "PDFScribe: a refused URL, a test that fails, rotation, recovery and credits",
  async () => {
    const { api, tenant, receiver } = await startTenant(hang);
    const page = await openConsole(tenant);

    await startAdding(page, "PDFScribe", "https://example.com/hooks?token=1");
    await field(page, "Name").fill("Extractions");
    await press(page, "Add endpoint");
    expect(await errorBeside(page, "URL")).toMatch(/no query or fragment/);
    await field(page, "URL").fill(receiver.url);
    await field(page, "Timeout").fill("61");
    await press(page, "Add endpoint");
    expect(await errorBeside(page, "Timeout")).toBe("This must be from 1 to 60 seconds.");
    await field(page, "Timeout").fill("60");
    await press(page, "Add endpoint");
    const secret = await takeSecret(page);
    await heading(page, "Extractions");

    await sendTest(page, "Waiting for your receiver");
    const test = await receiver.nth(1);
    expect(verified("pdfscribe", secret, test).type).toBe("webhook.test");
    test.response.writeHead(401).end("Unknown key");
    await see(page, "The test failed. Your receiver did not trust the request (HTTP 401).");
    await follow(page, "View details");
    await see(page.getByRole("dialog"), "Outcome http_error");
    await see(page.getByRole("dialog"), "Unknown key");
    await see(page.getByRole("dialog"), "To repeat a test, send a new one.");
    await page.keyboard.press("Escape");

    receiver.respond = () => 401;
    await press(page, "Rotate secret");
    await see(page, "The old secret stops at once");
    await confirm(page, "Rotate secret");
    const rotated = await takeSecret(page);

    await follow(page, "Credits");
    await press(page, "Edit");
    await field(page, "Recipients").fill("finance@example.com, ops@example.com");
    await field(page, "Thresholds").fill("80, 60");
    await confirm(page, "Save");
    expect(await errorBeside(page, "Thresholds")).toMatch(/must increase/);
    await field(page, "Thresholds").fill("60%, 80%");
    await tick(page, "checkbox", "Email a warning at each threshold");
    await confirm(page, "Save");
    await see(page.getByRole("main"), "60%, 80%");
    expect(await api.ok("GET", `${tenant.path}/credit-settings`)).toMatchObject({
      thresholds: [60, 80],
      recipients: ["finance@example.com", "ops@example.com"],
      warning_emails: false,
    });

    await follow(page, "Deliveries");
    await api.ok("PUT", `${tenant.path}/credits`, { cycle_id: "may", granted: 100, consumed: 65 });
    await expectRows(page, /Failed.*credit\.threshold_reached/, /Failed.*webhook\.test/);
    receiver.respond = () => 204;
    await press(page, "Recover a period");
    await confirm(page, "Recover");
    await expectRows(
      page,
      /Succeeded.*credit.*Recovery/,
      /Failed.*credit/,
      /Failed.*webhook\.test/,
    );
    const [refused, recovered] = [await receiver.nth(2), await receiver.nth(3)];
    expect(recovered.headers["pdfscribe-key-version"]).toBe("2");
    expect(verified("pdfscribe", rotated, recovered).id).toBe(refused.json.id);

    await follow(page, "Credits");
    await see(page, "35 credits left");
  },
);

browserTest(
  "Plainterms: unsigned, then an own secret; the log's filters; a duplicate upload",
  async () => {
    const { api, tenant, receiver } = await startTenant(({ json }) =>
      json.event === "document.rejected" ? 500 : 204,
    );
    const page = await openConsole(tenant);
    const report = (id: string, body: object) =>
      api.ok("PUT", `${tenant.path}/documents/${id}`, body);

    await startAdding(page, "Plainterms", receiver.url);
    await tick(page, "radio", "Do not sign");
    await field(page, "Waits between attempts").fill("none");
    await press(page, "Add endpoint");
    await see(page, "Requests are not signed");
    await report("a", { status: "captured", extraction_data: { holder: "Müller" } });
    expect((await receiver.nth(1)).headers).not.toHaveProperty("webhook-signature");

    await press(page, "Add a secret");
    await tick(page, "radio", "Use my own secret");
    await field(page, "Your secret").fill("too short");
    await confirm(page, "Add secret");
    expect(await errorBeside(page, "Your secret")).toMatch(/16 to 512 characters/);
    await field(page, "Your secret").fill(" a secret of my very own ");
    await confirm(page, "Add secret");
    await takeSecret(page);
    await report("b", { status: "rejected", reason: "Unreadable" });
    expect(verified("plainterms", "a secret of my very own", await receiver.nth(2)).type).toBe(
      "document.rejected",
    );
    await press(page, "Clear secret");
    await confirm(page, "Clear secret");
    await see(page, "Requests are not signed");

    await follow(page, "Delivery history");
    await expectRows(page, /Failed.*rejected/, /Succeeded.*captured/);
    await page.getByLabel("Search deliveries").fill("müller");
    await expectRows(page, /captured/);
    await press(page, "Clear filters");
    await page.getByLabel("Event type").selectOption("document.captured");
    await tick(page, "radio", "Failed");
    await see(page, "No deliveries match");
    await page.getByLabel("Event type").selectOption("document.rejected");
    await page.getByLabel("Time").selectOption("Last hour");
    await page.waitForURL(/\?(?=.*status=failed)(?=.*type=document\.rejected)(?=.*period=1h)/);
    await page.reload();
    await expectRows(page, /Failed.*rejected/);
    await see(await openDelivery(page, /Failed/), "Your receiver ran into an error (HTTP 500).");
    await page.goBack();
    await press(page, "Clear filters");
    await expectRows(page, /rejected/, /captured/);
    await page.getByLabel("Time").selectOption("Choose dates…");
    await page.getByLabel("Until").fill("2020-01-01T09:30");
    await confirm(page, "Apply");
    await see(page, "No deliveries match");

    await report("a", { status: "captured" });
    await follow(page, "Troubleshoot");
    await field(page, "Task, document or event id").fill("a");
    await press(page, "Look up");
    await see(page, "A repeated report");
    await see(page.getByRole("list", { name: "document.captured" }), "Succeeded");

    await follow(page, "Endpoints");
    await follow(page, /127\.0\.0\.1/);
    await choose(page, "More actions", "Delete");
    await confirm(page, "Delete");
    await see(page, "No endpoints yet");
  },
);

browserTest(
  "Standard Webhooks: both secrets sign after a rotation, and a sample can be sent",
  async () => {
    const { tenant, receiver } = await startTenant();
    const page = await openConsole(tenant);
    await startAdding(page, "Standard Webhooks", receiver.url);
    await press(page, "Add endpoint");
    const first = await takeSecret(page);
    await press(page, "Rotate secret");
    await confirm(page, "Rotate secret");
    const second = await takeSecret(page);

    await choose(page, "More actions", "Send a sample event");
    await page.getByRole("combobox", { name: "Event type" }).selectOption("task.failed");
    await confirm(page, "Send");
    await see(page, "The test was delivered");
    for (const secret of [first, second]) {
      expect(verified("standard", secret, await receiver.nth(1)).type).toBe("task.failed");
    }
  },
);

browserTest(
  "a pull endpoint's test is delivered once its receiver has acknowledged it",
  async () => {
    const { api, tenant } = await startTenant();
    const page = await openConsole(tenant);
    await follow(page, "Add endpoint");
    await tick(page, "radio", "Let my receiver fetch");
    await field(page, "Timeout").fill("60");
    await press(page, "Add endpoint");
    await takeSecret(page);
    const [{ id }] = await api.all(`${tenant.path}/endpoints`);
    await see(page, `--tenant acme --endpoint ${id}`);

    await sendTest(page, "to fetch the test");
    const path = `${tenant.path}/endpoints/${id}`;
    const [{ receipt }] = (await api.ok("POST", `${path}/pull`, {})).data;
    await api.ok("POST", `${path}/acknowledge`, { receipt, status_code: 202 });
    await see(page, "Your receiver answered 202");
  },
);
