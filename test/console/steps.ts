import type { Page } from "playwright-core";
import { expect } from "vitest";
import { eventually } from "../support/api.js";
import { accessibilityFaults, follow, PHONE, press, see } from "../support/browser.js";
import { type Responder, startReceiver } from "../support/receiver.js";
import { type ServiceOptions, startService } from "../support/service.js";

export const HOSTILE = `"'></pre></title><img src=x onerror=alert(1)><script>alert(2)</script>`;

export async function startTenant(respond?: Responder, options?: ServiceOptions) {
  const service = await startService(options);
  const tenant = await service.api.newTenant("acme");
  return { service, api: service.api, tenant, receiver: await startReceiver(respond) };
}

export function field(page: Page, label: string) {
  return page.getByRole("textbox", { name: new RegExp(`^${label}`) });
}

export function tick(page: Page, role: "radio" | "checkbox", name: string) {
  return page.getByRole(role, { name, exact: true }).click();
}

export async function startAdding(page: Page, profile: string, url: string) {
  await follow(page, "Add endpoint");
  await tick(page, "radio", profile);
  await field(page, "URL").fill(url);
}

/** Reads what is shown once, and closes its dialog. */
export async function takeSecret(page: Page, what = "secret") {
  const secret = await page.getByRole("status", { name: `New ${what}` }).innerText();
  await press(page, "I have saved it");
  await page.getByRole("status", { name: `New ${what}` }).waitFor({ state: "detached" });
  return secret;
}

export async function confirm(page: Page, verb: string) {
  await press(page.getByRole("dialog"), verb);
}

export async function sendTest(page: Page, outcome: string | RegExp) {
  await press(page, "Send test");
  await see(page.getByRole("status", { name: "Test result" }), outcome);
}

/** The error that stands beside a field, once it is there and the field has the focus. */
export async function errorBeside(page: Page, label: string) {
  const focused = field(page, label).and(page.locator("[aria-invalid=true]:focus"));
  return focused.locator("..").getByRole("alert").innerText();
}

/** Waits until the list of deliveries has one row for each pattern, in order. */
export function expectRows(page: Page, ...patterns: RegExp[]) {
  const rows = page.getByRole("table", { name: "Deliveries" }).locator("tbody tr");
  const expected = patterns.map((pattern) => expect.stringMatching(pattern));
  return eventually(async () => expect(await rows.allTextContents()).toEqual(expected));
}

export async function openDelivery(page: Page, row: RegExp) {
  await page.getByRole("row").filter({ hasText: row }).first().getByRole("link").click();
  const drawer = page.getByRole("dialog");
  await see(drawer, "Request body");
  return drawer;
}

/** Accessible in both themes, with no text turned into markup, and no wider than a phone. */
export async function expectSound(page: Page, where: string) {
  expect.soft(await accessibilityFaults(page), where).toEqual([]);
  expect.soft(await page.locator("img, body script").count(), where).toBe(0);
  const wide = page.viewportSize() ?? PHONE;
  await page.setViewportSize(PHONE);
  const overflowing = await page
    .locator("html, .dialog-body")
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
  expect.soft(overflowing, `${where} scrolls sideways on a phone`).toBe(0);
  await page.setViewportSize(wide);
}

export function requestBody(page: Page) {
  return page.getByRole("group", { name: "Request body" }).textContent();
}
