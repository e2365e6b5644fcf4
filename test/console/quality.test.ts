import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import {
  browserTest,
  consoleLink,
  heading,
  newPage,
  openConsole,
  press,
  see,
  visit,
} from "../support/browser.js";
import {
  confirm,
  expectRows,
  expectSound,
  HOSTILE,
  openDelivery,
  requestBody,
  startTenant,
  tick,
} from "./steps.js";

const WIDE = "W".repeat(150);

/** A tenant whose every text is hostile, and too wide for a phone. */
async function startHostileTenant() {
  const name = HOSTILE + WIDE;
  const { api, tenant, receiver } = await startTenant(
    ({ response }) => void response.writeHead(500).end(name),
    { brandName: HOSTILE },
  );
  const url = `${receiver.url}/${name}`;
  await api.ok("PUT", tenant.path, { name, contact_email: "a'&b@example.com" });
  const endpoint = await tenant.addEndpoint({
    url,
    name,
    retry_schedule: [3600],
    headers: { "X-Token": "hidden" },
  });
  await tenant.addEndpoint({ url: null, event_types: ["task.*"] });
  await api.ok("POST", `${tenant.path}/keys`, { role: "results", name });
  await api.ok("POST", "/keys", { role: "reporter", name });
  for (const cycle of ["first", "second"]) {
    await api.ok("PUT", `${tenant.path}/credits`, {
      cycle_id: name + cycle,
      granted: 10,
      consumed: 6,
    });
  }
  await api.ok("PUT", `${tenant.path}/documents/d1`, {
    status: "rejected",
    reason: name,
    file_name: name,
  });
  const own = { description: name, properties: { [name]: { description: name }, any: true } };
  const example = `{"total":1.10,"name":${JSON.stringify(name)}}`;
  await api.ok(
    "PUT",
    "/event-types/own.type",
    `{"description":${JSON.stringify(name)},"schema":${JSON.stringify(own)},"example":${example}}`,
  );
  await tenant.publishMany(5);
  const delivery = await tenant.untilDelivery((await tenant.publish({ name })).id, {
    attempt_count: 1,
  });
  const page = await newPage();
  await page.goto((await api.ok("POST", "/console-links")).url);
  await heading(page, "Overview");
  return { page, tenant, endpoint, delivery };
}

async function tour(page: Page, stops: string[][]) {
  for (const [place = "", ...texts] of stops) {
    await visit(page, place);
    for (const text of texts) await see(page.locator("main, [role=dialog]"), text);
    await expectSound(page, place);
  }
}

browserTest("the operator's pages are accessible, fit a phone, and keep text as text", async () => {
  const { page } = await startHostileTenant();
  await page.getByRole("table", { name: "Failing endpoints" }).getByText(HOSTILE).first().waitFor();
  await tour(page, [
    ["/overview", "Longest backlogs", HOSTILE],
    ["/tenants", "a'&b@example.com", HOSTILE],
    ["/keys", "Reporter", HOSTILE],
    ["/no/such/page", "There is no such page"],
    ["/reference?q=rotate", "Replace the signing secret"],
  ]);
  await page.getByText("Replace the signing secret").click();
  await see(page, "overlap_seconds");
  await expectSound(page, "an operation");
});

browserTest("so do the endpoint pages", async () => {
  const { page, tenant, endpoint } = await startHostileTenant();
  await tour(page, [
    [`${tenant.path}/endpoints`, "Failing", HOSTILE],
    [`${tenant.path}/endpoints/~new`, "Generate a secret"],
    [`${endpoint.path}/edit`, "Custom headers", HOSTILE],
    [endpoint.path, "Volume", "in a row failed", HOSTILE],
  ]);
  expect(await page.title()).toBe(`${HOSTILE}${WIDE} · ${HOSTILE}`);
  await press(page, "Rotate secret");
  await see(page, "The old secret expires");
  await expectSound(page, "rotating");
  await confirm(page, "Rotate secret");
  await see(page, "Copy this secret now");
  await expectSound(page, "a new secret");
});

browserTest("so do the tenant's other pages", async () => {
  const { page, tenant, delivery } = await startHostileTenant();
  await tour(page, [
    [`${tenant.path}/deliveries`, "document.rejected", HOSTILE],
    [
      `${tenant.path}/deliveries?q=${encodeURIComponent(HOSTILE)}&delivery=${delivery.id}`,
      "Request body",
    ],
  ]);
  expect(await page.getByRole("group", { name: "Answer to attempt 1" }).textContent()).toBe(
    HOSTILE + WIDE,
  );
  expect(await requestBody(page)).toBe(delivery.request_body);
  await tour(page, [
    [`${tenant.path}/troubleshoot?id=d1`, "Not subscribed", HOSTILE],
    [`${tenant.path}/credits`, "Earlier cycles", "Thresholds", HOSTILE],
    [`${tenant.path}/keys`, "Revoke", HOSTILE],
    [`${tenant.path}/events?type=own.type`, '"total": 1.10', HOSTILE],
  ]);
  await tick(page, "radio", "Fields");
  await see(page, "any · optional");
  await expectSound(page, "an event's fields");
  await tour(page, [[`${tenant.path}/analytics`, "Volume"]]);
  await page.getByRole("group", { name: "Volume view" }).getByLabel("Table").click();
  const failures = await page
    .getByRole("table", { name: "Volume" })
    .locator("td:last-child")
    .allTextContents();
  expect(failures.reduce((sum, count) => sum + Number(count), 0)).toBe(9);
  await expectSound(page, "the table behind a chart");
});

browserTest(
  "a body is shown as it was sent, and one of 4 MiB is laid out only where it is seen",
  async () => {
    const { api, tenant, receiver } = await startTenant();
    await tenant.addEndpoint({ url: receiver.url });
    const data = '{"b":1,"2":1.10,"n":1152921506151679042,"x":1e400,"s":"M\\u00fcller  ü"}';
    const rows = '{"row":"🧾","total":1.10},'.repeat(149_000);
    await api.ok("POST", `${tenant.path}/events`, `{"type":"small","data":${data}}`);
    const small = (await receiver.nth(1)).body.toString();
    await api.ok("POST", `${tenant.path}/events`, `{"type":"large","data":{"rows":[${rows}0]}}`);
    const large = (await receiver.nth(2)).body;
    const page = await openConsole(tenant);
    await visit(page, `${tenant.path}/deliveries`);

    await openDelivery(page, /small/);
    expect(await requestBody(page)).toBe(small);
    await tick(page, "radio", "Indented");
    expect(await requestBody(page)).toContain(
      '"2": 1.10,\n    "n": 1152921506151679042,\n    "x": 1e400',
    );
    await page.keyboard.press("Escape");

    const drawer = await openDelivery(page, /large/);
    await see(drawer, "4 MiB");
    expect((await requestBody(page)) === large.toString()).toBe(true);
    const laidOut = await page
      .locator(".code-piece")
      .evaluateAll(
        (pieces) =>
          pieces.filter((piece) => piece.getBoundingClientRect().height !== 4000).length /
          pieces.length,
      );
    expect(laidOut).toBeLessThan(0.05);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(drawer, "Download request body"),
    ]);
    expect(readFileSync(await download.path()).equals(large)).toBe(true);
  },
);

browserTest("older deliveries load within a period, and the keyboard keeps its place", async () => {
  const { tenant, receiver } = await startTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url });
  await tenant.publish({}, "oldest");
  await tenant.publishMany(50);
  const page = await openConsole(tenant);
  await visit(page, `${tenant.path}/deliveries?period=24h`);
  await press(page, "Load older deliveries");
  await expectRows(page, ...Array(50).fill(/invoice\.paid/), /oldest/);

  const focused = page.locator(":focus");
  await page.getByRole("button", { name: "Refresh" }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("[role=dialog]:focus-within").getByText("Request body").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("tbody tr:first-child").locator(focused).waitFor();

  await visit(page, endpoint.path);
  const menu = page.getByRole("button", { name: "More actions" });
  await menu.press("Enter");
  await page.getByRole("menuitem").and(focused).press("End");
  await page.getByRole("menuitem", { name: "Delete" }).and(focused).press("Enter");
  await page.locator("[role=dialog]:focus-within").getByText("Delete this endpoint?").waitFor();
  await page.keyboard.press("Escape");
  await menu.and(focused).waitFor();
});

browserTest("the first page needs under 250 KB of compressed script", async () => {
  const { tenant } = await startTenant();
  const page = await newPage();
  const scripts: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script") scripts.push(response.body());
  });
  await page.goto(await consoleLink(tenant));
  await see(page, "No endpoints yet");

  const bytes = (await Promise.all(scripts)).reduce(
    (sum, script) => sum + gzipSync(script).length,
    0,
  );
  expect(bytes).toBeGreaterThan(50_000);
  expect(bytes).toBeLessThan(250_000);
});
