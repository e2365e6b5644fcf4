import { expect } from "vitest";
import { eventually } from "../support/api.js";
import {
  accessibilityFaults,
  browserTest,
  choose,
  consoleLink,
  follow,
  heading,
  newPage,
  openConsole,
  press,
  see,
  visit,
} from "../support/browser.js";
import { temporaryFile } from "../support/folders.js";
import { serveOnLoopback } from "../support/loopback.js";
import {
  confirm,
  field,
  openDelivery,
  startAdding,
  startTenant,
  takeSecret,
  tick,
} from "./steps.js";

browserTest(
  "a link works once and leaves the address, and signing out ends its session",
  async () => {
    const { api, tenant } = await startTenant();
    const link = await consoleLink(tenant);
    const page = await newPage();
    const answer = page.waitForResponse(/console-sessions$/);
    await page.goto(link);
    await heading(page, "Endpoints");
    expect(page.url()).not.toContain("token");
    const session = api.as((await (await answer).json()).token);

    const newTab = await page.context().newPage();
    await newTab.goto(page.url());
    await heading(newTab, "Endpoints");
    const stranger = await newPage();
    await stranger.goto(link);
    await see(stranger, "This sign-in link has been used already");
    expect(await accessibilityFaults(stranger)).toEqual([]);

    await page.goto(await consoleLink(await api.newTenant("other"), "reader"));
    await page.waitForURL(/tenants\/other\/endpoints/);
    await see(page, "An admin of your team can add one.");

    await session.ok("GET", "/me");
    await choose(newTab, /Account/, "Sign out");
    await heading(newTab, "Sign in");
    expect(await session.refused("GET", "/me")).toMatchObject({ status: 401 });
  },
);

browserTest(
  "what was typed survives a wrong turn, the end of a session, and a lost request",
  async () => {
    const { api, tenant, receiver } = await startTenant();
    const first = await api.ok("POST", `${tenant.path}/keys`, { role: "admin" });
    const page = await newPage();
    async function signIn(key: string) {
      await page.getByLabel("API key").fill(key);
      await press(page, "Sign in");
    }
    await page.goto(`${api.url}/console/`);
    await signIn("not a key");
    await see(page, "This key is wrong");
    await signIn(` ${first.key} `);

    await startAdding(page, "Suparse", receiver.url);
    expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toContain(
      first.key,
    );
    await follow(page, "Deliveries");
    await see(page, "Discard your changes?");
    await confirm(page, "Cancel");
    await api.ok("DELETE", `${tenant.path}/keys/${first.id}`);
    await press(page, "Add endpoint");
    await see(page, "Your session has ended.");
    await (await page.context().newPage()).goto(await consoleLink(tenant));

    await page.route(/endpoints$/, (route) => route.abort(), { times: 1 });
    await press(page, "Add endpoint");
    await see(page, "The server did not answer.");

    await press(page, "Add endpoint");
    await takeSecret(page);
    expect(await api.all(`${tenant.path}/endpoints`)).toMatchObject([
      { url: receiver.url, profile: "suparse" },
    ]);

    await api.ok("DELETE", tenant.path);
    await see(page, "Your session has ended.");
    await signIn((await (await api.newTenant("other")).newKey("admin")).key);
    await see(page, "No endpoints yet");
    expect(await page.content()).not.toContain(receiver.url);
  },
);

browserTest(
  "a session that ends under an open dialog can be renewed, or signed out of",
  async () => {
    const { api, tenant } = await startTenant();
    const newKey = () => api.ok("POST", `${tenant.path}/keys`, { role: "admin" });
    const [first, second] = [await newKey(), await newKey()];
    const page = await newPage();
    await page.goto(
      (await api.as(first.key).ok("POST", `${tenant.path}/console-links`, { role: "admin" })).url,
    );
    await follow(page, "API keys");
    await press(page, "Create key");
    await field(page, "Name").fill("Half typed");
    await api.ok("DELETE", `${tenant.path}/keys/${first.id}`);
    await confirm(page, "Create key");
    await page.getByLabel("API key", { exact: true }).fill(second.key);
    await press(page, "Sign in");
    expect(await field(page, "Name").inputValue()).toBe("Half typed");
    await confirm(page, "Cancel");

    await page.getByRole("button", { name: /Account/ }).click();
    await api.ok("DELETE", `${tenant.path}/keys/${second.id}`);
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await page.waitForURL(/console\/$/);
    expect(await page.evaluate("JSON.stringify([localStorage, sessionStorage])")).not.toContain(
      "wbs_",
    );
  },
);

browserTest("a reader gets no control that changes anything", async () => {
  const { api, tenant, receiver } = await startTenant(() => 400);
  const endpoint = await tenant.addEndpoint({
    url: receiver.url,
    profile: "plainterms",
    name: "Open",
    event_types: ["*"],
    retry_schedule: [],
  });
  const disabled = await tenant.addEndpoint({ url: receiver.url, enabled: false });
  await api.ok("POST", `${tenant.path}/keys`, { role: "results", name: "Receiver" });
  await tenant.untilDelivery((await tenant.publish()).id, { status: "failed" });
  const page = await openConsole(tenant, "reader");

  const controls = new Set<string>();
  async function collect() {
    for (const control of await page
      .locator(":is(main, [role=dialog]) :is(button, a.button)")
      .all()) {
      controls.add((await control.getAttribute("aria-label")) ?? (await control.innerText()));
    }
  }
  for (const [place, text] of [
    [`${tenant.path}/endpoints`, "All events"],
    [endpoint.path, "Key version"],
    [disabled.path, "This endpoint is disabled"],
    [`${tenant.path}/credits`, "Thresholds"],
    [`${tenant.path}/keys`, "Receiver"],
    [`${tenant.path}/deliveries`, "Open"],
  ]) {
    await visit(page, place);
    await page.getByRole("main").getByText(text).filter({ visible: true }).first().waitFor();
    await collect();
  }
  await openDelivery(page, /Failed/);
  await collect();
  expect([...controls].filter((name) => !/^(Copy|Download) /.test(name)).sort()).toEqual([
    "All deliveries of this event",
    "Close",
    "Live",
    "Verification code",
  ]);

  for (const place of [`${endpoint.path}/edit`, "/overview", "/tenants/other/keys"]) {
    await visit(page, place);
    await page.waitForURL(/tenants\/acme\/endpoints$/);
  }
});

browserTest(
  "the operator finds a tenant, enters its view, and makes and revokes a key",
  async () => {
    const { api } = await startTenant();
    await api.ok("PUT", "/tenants/t2", { name: "Müller & Söhne" });
    const page = await newPage();
    await page.goto((await api.ok("POST", "/console-links")).url);
    await follow(page, "Tenants");
    await press(page, "Add tenant");
    await field(page, "Id").fill("t2");
    await confirm(page, "Add tenant");
    await see(page, "A tenant has this id already.");
    await confirm(page, "Cancel");
    await page.getByLabel("Search tenants").fill("MÜLLER");
    await page.getByRole("link", { name: "acme" }).waitFor({ state: "detached" });
    await follow(page, "Müller & Söhne");

    await follow(page, "API keys");
    await press(page, "Create key");
    await field(page, "Name").fill("Audit");
    await tick(page, "radio", "Reader");
    await confirm(page, "Create key");
    const holder = api.as(await takeSecret(page, "key"));
    expect(await holder.ok("GET", "/me")).toMatchObject({ role: "reader", tenant_id: "t2" });
    await press(page, "Revoke Audit");
    await confirm(page, "Revoke");
    await see(page, "No keys yet");
    expect(await holder.refused("GET", "/me")).toMatchObject({ status: 401 });
  },
);

browserTest("a platform brands it in any colour, and embeds it", async () => {
  let link = "";
  const origin = await serveOnLoopback((_request, response) => {
    response.setHeader("content-type", "text/html");
    response.end(
      `<iframe src="${link}" width="1100" height="700" sandbox="allow-scripts allow-same-origin allow-forms allow-downloads"></iframe>`,
    );
  });
  const brandLogo = temporaryFile(
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "logo.svg",
  );
  const brand = {
    brandName: "Lemon Docs",
    brandColor: "#ffee00",
    brandLogo,
    frameOrigin: [origin],
  };
  const { tenant, receiver } = await startTenant(undefined, brand);

  const page = await openConsole(tenant, "admin", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const add = page.getByRole("link", { name: "Add endpoint" });
  expect(await add.evaluate((button) => getComputedStyle(button).color)).toBe("rgb(0, 0, 0)");
  expect(await page.title()).toBe("Endpoints · Lemon Docs");
  await page.waitForFunction(() => document.querySelector("img")?.naturalWidth === 9);
  expect(await accessibilityFaults(page)).toEqual([]);

  link = await consoleLink(tenant);
  await page.goto(origin);
  const frame = page.frameLocator("iframe");
  await heading(frame, "Endpoints");
  await page.reload();
  await follow(frame, "Add endpoint");
  await frame.getByRole("textbox", { name: "URL" }).fill(receiver.url);
  await press(frame, "Add endpoint");
  await press(frame, "Copy secret");
  const secret = await frame.getByLabel("New secret").innerText();
  await eventually(async () =>
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(secret),
  );
});

browserTest("it works behind a proxy that serves it under a path", async () => {
  const { tenant } = await startTenant();
  const page = await newPage();
  await page.route("**/*", async (route) => {
    const url = route.request().url();
    if (!url.includes("/hooks/")) return route.fulfill({ status: 404 });
    return route.fulfill({ response: await route.fetch({ url: url.replace("/hooks/", "/") }) });
  });
  await page.goto((await consoleLink(tenant)).replace("/console/", "/hooks/console/?from=mail"));
  await see(page, "No endpoints yet");
  expect(page.url()).toMatch(/\/hooks\/console\/#\/tenants\/acme\/endpoints$/);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
