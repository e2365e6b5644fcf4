import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, fetch, type RequestInit } from "undici";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { PullInput } from "../../src/api/schemas/pull.js";
import { Waybill } from "../../src/client/index.js";
import { TestAuthority } from "../support/certificates.js";
import { freePort, isListening, startDaemon, unprivilegedFolder } from "../support/daemon.js";
import { temporaryFolder } from "../support/folders.js";
import { MIB, pdfOf } from "../support/platform.js";
import { findOrInstall } from "../support/programs.js";
import { startService } from "../support/service.js";

const nginx = findOrInstall({ command: "nginx", debian: "nginx", conda: "nginx", isService: true });
const [, SITE = ""] =
  /```nginx\n([^`]+)```/.exec(readFileSync("docs/reverse-proxy.md", "utf8")) ?? [];
const authority = new TestAuthority();
afterAll(() => authority.remove());

/** The manual's file, with only its ports and its certificate's folder changed. */
async function startNginx(port: number, upstream: string) {
  const options = unprivilegedFolder();
  const site = SITE.replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("127.0.0.1:8420", new URL(upstream).host)
    .replaceAll("/etc/letsencrypt/live/hooks.example.com", options.cwd);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (it) => `${it}_temp_path ${it};`,
  );
  const { key, cert } = authority.issue();
  const main = `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}\n${site} }`;
  for (const [name, text] of Object.entries({
    "privkey.pem": key,
    "fullchain.pem": cert,
    "nginx.conf": main,
  })) {
    writeFileSync(join(options.cwd, name), text);
  }
  const flags = ["-p", options.cwd, "-c", "nginx.conf", "-e", "stderr"];
  const end = await startDaemon([nginx as string, ...flags], options, () => isListening(port));
  onTestFinished(async () => {
    await end("SIGKILL");
    rmSync(options.cwd, { recursive: true });
  });
}

async function startBehindNginx() {
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const consoleFolder = temporaryFolder();
  writeFileSync(join(consoleFolder, "index.html"), "<title>Console</title>");
  const { api } = await startService({
    publicUrl: url,
    trustProxy: ["127.0.0.1/32"],
    consoleFolder,
  });
  await startNginx(port, api.url);
  const dispatcher = new Agent({ connect: { ca: authority.ca }, localAddress: "127.0.0.2" });
  onTestFinished(() => dispatcher.destroy());
  const get = (to: string, init?: object) => fetch(to, { ...(init as RequestInit), dispatcher });
  const client = (key?: string) =>
    new Waybill({
      url,
      key,
      retries: 0,
      headers: { "x-forwarded-for": "192.0.2.1" },
      fetch: get as never,
    });
  const waybill = client(api.key);
  await waybill.tenants.put("acme");
  return { url, get, client, waybill };
}

describe.skipIf(!nginx)("the manual's nginx set-up", () => {
  it("serves the console and its sign-in, and passes on the client's real address", async () => {
    const { url, get, client, waybill } = await startBehindNginx();
    const page = await get(url);
    expect([page.url, await page.text()]).toEqual([`${url}/console/`, "<title>Console</title>"]);
    const link = await waybill.console.createLink("acme", { role: "admin" });
    const [base, token = ""] = link.url.split("#token=");
    expect(base).toBe(page.url);
    const session = await client().console.createSession(token);
    await client(session.token).keys.create("acme", { role: "reader" });
    const { data } = await waybill.auditLog.list("acme").page();
    expect(data[0]?.actor).toMatchObject({ type: "session", address: "127.0.0.2" });
  });

  it("carries a PDF of 100 MiB both ways, and leaves the limits to Waybill", async () => {
    const { waybill } = await startBehindNginx();
    const pdf = pdfOf(Buffer.alloc(100 * MIB - 16, randomBytes(4099)));
    await waybill.documents.report("acme", "scan", { status: "captured" });
    await waybill.documents.uploadPdf("acme", "scan", pdf);
    expect(
      pdf.equals((await waybill.documents.downloadPdf("acme", "scan")).pdf as Uint8Array),
    ).toBe(true);
    const event = { type: "a.b", data: { text: "x".repeat(4 * MIB) } };
    await expect(waybill.events.publish("acme", event)).rejects.toMatchObject({
      code: "payload_too_large",
    });
  });

  it("holds a long poll open, with a timeout above the longest wait", async () => {
    const { waybill } = await startBehindNginx();
    const { id } = await waybill.endpoints.create("acme", { url: null });
    const { maximum = 0 } = PullInput.properties.wait_seconds;
    const poll = waybill.pull.fetch("acme", id, { wait_seconds: maximum });
    await waybill.pull.fetch("acme", id, { wait_seconds: 1 });
    await waybill.events.publish("acme", { type: "a.b", data: { marker: "polled" } });
    expect(JSON.stringify(await poll)).toContain("a.b");
    expect(Number(/proxy_read_timeout (\d+)s/.exec(SITE)?.[1])).toBeGreaterThan(maximum);
  });
});
