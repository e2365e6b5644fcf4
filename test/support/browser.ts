import axe from "axe-core";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type FrameLocator,
  type Page,
} from "playwright-core";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import type { TenantApi } from "./api.js";
import { findOrInstall } from "./programs.js";

const executablePath = findOrInstall({ command: "chromium", debian: "chromium" });
let launching: Promise<Browser> | undefined;

afterAll(async () => (await launching)?.close());

export const browserTest = test.skipIf(!executablePath);
// Only a guard against a hang: a walk through many pages is slow on a loaded machine.
vi.setConfig({ testTimeout: 600_000 });

export const PHONE = { width: 375, height: 740 };

/**
 * A page in a new browser profile. The running test fails if any script throws or opens an alert,
 * the Content-Security-Policy is violated, or anything is asked of a host other than this machine.
 */
export async function newPage(options: BrowserContextOptions = {}) {
  launching ??= chromium.launch({ executablePath });
  const context = await (await launching).newContext({
    viewport: { width: 1280, height: 800 },
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(`Thrown: ${error.error().stack}`));
  context.on("request", (request) => {
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()))
      faults.push(`Requested: ${request.url()}`);
  });
  context.on("dialog", (dialog) => {
    if (dialog.type() !== "beforeunload") faults.push(`Alert: ${dialog.message()}`);
    void dialog.accept();
  });
  await context.exposeFunction("reportViolation", (what: string) =>
    faults.push(`Violated: ${what}`),
  );
  await context.addInitScript(
    `addEventListener("securitypolicyviolation", (event) => reportViolation(event.violatedDirective + " " + event.blockedURI))`,
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

export async function consoleLink(tenant: TenantApi, role = "admin"): Promise<string> {
  return (await tenant.api.ok("POST", `${tenant.path}/console-links`, { role })).url;
}

/** The tenant's console, signed in with a link. */
export async function openConsole(
  tenant: TenantApi,
  role = "admin",
  options?: BrowserContextOptions,
) {
  const page = await newPage(options);
  await page.goto(await consoleLink(tenant, role));
  await heading(page, "Endpoints");
  return page;
}

type Scope = Pick<Page | FrameLocator, "getByRole" | "getByText">;

export function press(scope: Scope, name: string) {
  return scope.getByRole("button", { name, exact: true }).click();
}

export function follow(scope: Scope, name: string | RegExp) {
  return scope.getByRole("link", { name, exact: true }).first().click();
}

export function heading(scope: Scope, name: string) {
  return scope.getByRole("heading", { name, exact: true, level: 1 }).waitFor();
}

export function see(scope: Scope, text: string | RegExp) {
  return scope.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function choose(page: Page, menu: string | RegExp, item: string) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** Goes to a place in the console, such as `/tenants/acme/keys`, without loading it anew. */
export function visit(page: Page, place: string) {
  return page.goto(page.url().replace(/#.*/, `#${place}`));
}

/** What axe finds wrong with the page as it is now, in either theme. */
export async function accessibilityFaults(page: Page) {
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const [colorScheme, options] of [
    ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
    ["light", {}],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(${JSON.stringify({ ...options, resultTypes: ["violations"] })})`,
    );
    faults.push(
      ...violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`),
      ),
    );
  }
  return faults;
}
