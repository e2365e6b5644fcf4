import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { request } from "undici";
import { describe, expect, it } from "vitest";
import { compressConsole } from "../scripts/compress-console.mjs";
import { temporaryFolder } from "./support/folders.js";
import { type ServiceOptions, startService } from "./support/service.js";

const SCRIPT = "console.log('page');".repeat(100);

async function startWithConsole(options: ServiceOptions = {}) {
  const parent = temporaryFolder();
  const consoleFolder = join(parent, "console");
  mkdirSync(join(consoleFolder, "assets"), { recursive: true });
  writeFileSync(join(parent, "beside.js"), "private");
  writeFileSync(join(consoleFolder, "index.html"), "<title>Page</title>");
  writeFileSync(join(consoleFolder, "assets/main-1a2b.js"), SCRIPT);
  compressConsole(consoleFolder);
  const { api } = await startService({ consoleFolder, ...options });
  const get = (path: string, encodings = "identity") =>
    fetch(api.url + path, { redirect: "manual", headers: { "accept-encoding": encodings } });
  return { api, get };
}

describe("the console's files", () => {
  it("come with a policy that allows no inline script, no other host and no frame", async () => {
    const { get } = await startWithConsole();
    const page = await get("/console/");

    expect(await page.text()).toBe("<title>Page</title>");
    expect(Object.fromEntries(page.headers)).toMatchObject({
      "content-type": "text/html; charset=utf-8",
      "cache-control": "no-cache",
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
    });
    const policy = page.headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
    expect(policy).not.toMatch(/unsafe|http|\*/);
  });

  it("may be framed by the origins that are listed", async () => {
    const frameOrigin = ["https://app.example.com", "http://localhost:3000"];
    const { get } = await startWithConsole({ frameOrigin });
    expect((await get("/console/")).headers.get("content-security-policy")).toMatch(
      /frame-ancestors https:\/\/app.example.com http:\/\/localhost:3000$/,
    );
  });

  it.each([
    ["gzip, deflate, br", "br"],
    ["br;q=0, gzip;q=0.5", "gzip"],
    ["identity", null],
  ])("are sent to a browser that accepts %s as %s, and cached", async (accepted, encoding) => {
    const { get } = await startWithConsole();
    const script = await get("/console/assets/main-1a2b.js", accepted);

    expect(script.headers.get("content-encoding")).toBe(encoding);
    expect(script.headers.get("cache-control")).toContain("immutable");
    expect(await script.text()).toBe(SCRIPT);
  });

  it("include nothing from outside their folder", async () => {
    const { api } = await startWithConsole();
    for (const path of ["..%2Fbeside.js", "assets/missing.js", "assets"]) {
      const { statusCode, body } = await request(`${api.url}/console/${path}`);
      await body.dump();
      expect(statusCode).toBe(404);
    }
  });

  it("are where / and /console lead, also behind a path prefix", async () => {
    const plain = await startWithConsole();
    expect((await fetch(plain.api.url)).url).toBe(`${plain.api.url}/console/`);

    const { get } = await startWithConsole({ publicUrl: "https://example.com/hooks" });
    for (const path of ["", "/console"]) {
      const location = (await get(path)).headers.get("location") ?? "";
      expect(new URL(location, `https://example.com/hooks${path}`).href).toBe(
        "https://example.com/hooks/console/",
      );
    }
  });
});

describe("branding", () => {
  it("is Waybill's own by default, needs no key, and like every API answer is not cached", async () => {
    const { api } = await startService();
    const { body, headers } = await api.as("").call("GET", "/branding");
    expect(body).toEqual({ name: "Waybill", logo_url: null, color: null });
    expect(headers.get("cache-control")).toBe("no-store");
  });

  it("serves the platform's logo, in which no script can run", async () => {
    const brandLogo = join(temporaryFolder(), "Logo.SVG");
    writeFileSync(brandLogo, "<svg/>");
    const { api, get } = await startWithConsole({ brandName: "Papyr", brandLogo });

    const branding = await api.ok("GET", "/branding");
    const logo = await get(`/console/${branding.logo_url}`);
    expect(branding.name).toBe("Papyr");
    expect(await logo.text()).toBe("<svg/>");
    expect(logo.headers.get("content-type")).toBe("image/svg+xml");
    expect(logo.headers.get("content-security-policy")).toContain("sandbox");
  });

  it.each([
    ["missing.png", /--brand-logo: ENOENT/],
    ["package.json", /must end in \.svg/],
  ])("stops the start if the logo is %s", async (brandLogo, message) => {
    await expect(startService({ brandLogo })).rejects.toThrow(message);
  });
});
