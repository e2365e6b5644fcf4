import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { parseProxyUrl } from "../../src/egress/proxy-settings.js";
import { TestAuthority } from "../support/certificates.js";
import { freePort, isListening, startDaemon, unprivilegedFolder } from "../support/daemon.js";
import { egressRig, httpListener, httpsListener, TIMEOUT_MS } from "../support/egress-rig.js";
import { runWaybill, serve } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { findOrInstall } from "../support/programs.js";
import { startReceiver } from "../support/receiver.js";

const tinyproxy = findOrInstall({ command: "tinyproxy", debian: "tinyproxy-bin" });
const PASSWORD = "proxy-password";
const authority = new TestAuthority();
afterAll(() => authority.remove());

async function startTinyproxy() {
  const port = await freePort();
  const options = unprivilegedFolder();
  const settings = [
    `Port ${port}`,
    "Listen 127.0.0.1",
    "Bind 127.0.0.9",
    "Timeout 600",
    "MaxClients 50",
    "LogLevel Connect",
    `BasicAuth waybill ${PASSWORD}`,
  ];
  writeFileSync(join(options.cwd, "proxy.conf"), `${settings.join("\n")}\n`);
  const end = await startDaemon([tinyproxy as string, "-d", "-c", "proxy.conf"], options, () =>
    isListening(port),
  );
  onTestFinished(async () => {
    await end("SIGKILL");
    rmSync(options.cwd, { recursive: true });
  });
  return {
    url: (password = PASSWORD) => `http://waybill:${password}@127.0.0.1:${port}`,
    tunnels: () =>
      readFileSync(join(options.cwd, "output.log"), "utf8").match(/CONNECT \S+(?= HTTP)/g),
  };
}

describe.skipIf(!tinyproxy)("--proxy-url, with a real proxy", () => {
  it("sends from the proxy's address, and keeps its credentials to itself", async () => {
    const proxy = await startTinyproxy();
    const server = await serve(["--data", temporaryFolder(), "--log-level", "debug"], {
      WAYBILL_PROXY_URL: proxy.url(),
      NODE_EXTRA_CA_CERTS: authority.caFile,
    });
    const sources = new Set();
    const respond: Parameters<typeof startReceiver>[0] = ({ response }) => {
      sources.add(response.socket?.remoteAddress);
      return 204;
    };
    const receivers = [
      await startReceiver(respond),
      await startReceiver(respond, authority.issue()),
    ];
    const tenant = await server.api.newTenant();
    for (const { url } of receivers) await tenant.addEndpoint({ url });
    for (const count of [1, 2]) {
      await tenant.publish();
      for (const it of receivers)
        expect((await it.nth(count)).headers["proxy-authorization"]).toBeUndefined();
      await tenant.untilNonePending();
    }
    expect([...sources]).toEqual(["127.0.0.9"]);
    expect(proxy.tunnels()?.sort()).toEqual(
      receivers.map(({ port }) => `CONNECT 127.0.0.1:${port}`).sort(),
    );
    await server.end("SIGTERM");
    expect(server.output()).not.toMatch(new RegExp(`${PASSWORD}|Basic`));
  });

  it("gives the proxy the checked address, verifies TLS by name, and keeps the guard", async () => {
    const proxy = await startTinyproxy();
    const { port } = await httpsListener(authority.issue(["hooks.test"]));
    const { post } = egressRig({
      proxy: parseProxyUrl(proxy.url()),
      ca: authority.ca,
      trust: ["hooks.test", "other.test"],
      names: Object.fromEntries(
        ["hooks", "other", "untrusted"].map((it) => [`${it}.test`, ["127.0.0.1"]]),
      ),
    });
    const outcomeAt = async (host: string) => (await post(`https://${host}:${port}/`)).outcome;
    expect(await outcomeAt("untrusted.test")).toBe("destination_refused");
    expect(await outcomeAt("127.0.0.1")).toBe("destination_refused");
    expect(proxy.tunnels()).toBeNull();
    expect(await outcomeAt("hooks.test")).toBe("succeeded");
    expect(await outcomeAt("other.test")).toBe("tls_failed");
    expect(proxy.tunnels()).toEqual(Array(2).fill(`CONNECT 127.0.0.1:${port}`));
  });

  it("never goes round a proxy that refuses or is down", async () => {
    const [proxy, receiver, stopped] = [
      await startTinyproxy(),
      await httpListener(),
      await httpListener(),
    ];
    await once(stopped.server.close(), "close");
    for (const [url, cause] of [
      [proxy.url("wrong"), /^The egress proxy refused Waybill's credentials \(HTTP 40[17]\)$/],
      [
        stopped.url,
        /^Could not use the egress proxy: the connection was refused \(ECONNREFUSED\)$/,
      ],
    ] as const) {
      const result = await egressRig({ proxy: parseProxyUrl(url) }).post(receiver.url);
      expect(result).toMatchObject({
        outcome: "connection_failed",
        errorMessage: expect.stringMatching(cause),
      });
    }
    expect(receiver.counts.accepted).toBe(0);
  });
});

describe("--proxy-url", () => {
  it("takes a proxy that speaks TLS itself, if its certificate is good", async () => {
    const receiver = await httpsListener(authority.issue());
    const logins: unknown[] = [];
    const results = [];
    for (const identity of [authority.issue(), authority.selfSigned()]) {
      const { server, port } = await httpsListener(identity);
      server.on("connect", ({ headers }, socket) => {
        logins.push(headers["proxy-authorization"]);
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        pipeline(socket, connect(receiver.port, "127.0.0.1"), socket, () => {});
      });
      const proxy = parseProxyUrl(` https://me:p%40ss@localhost:${port}\n`);
      results.push((await egressRig({ proxy, ca: authority.ca }).post(receiver.url)).errorMessage);
    }
    expect(results).toEqual([null, expect.stringContaining("self-signed")]);
    expect(logins).toEqual([`Basic ${btoa("me:p@ss")}`]);
  });

  it("brackets an IPv6 address, and gives up on a silent proxy at the deadline", async () => {
    const silent = await httpListener();
    const { post, clock } = egressRig({ proxy: parseProxyUrl(silent.url), trust: ["::1"] });
    const result = post("https://[::1]:8443/");
    const [{ url }, socket] = await once(silent.server, "connect");
    expect(url).toBe("[::1]:8443");
    const ended = once(socket.resume(), "end");
    clock.advance(TIMEOUT_MS);
    expect((await result).outcome).toBe("timeout");
    await ended;
  });
});

it.each([
  ["--proxy-url", `socks5://me:${PASSWORD}@proxy.test`, "is not the URL of an HTTP proxy"],
  ["--proxy-url", `http://me:1/${PASSWORD}@proxy.test`, "percent-encode"],
  ["--trust-proxy", "10.0.0.0/33", "such as 127.0.0.1 or 10.0.0.0/8"],
  ["--trust-proxy", "0.0.0.0/0", "every client"],
  ["--key-rate-limit", "1.5", "whole number"],
  ["--failed-sign-in-limit", "many", "whole number"],
])("a wrong %s is refused, with the remedy and no password", async (flag, value, remedy) => {
  const { code, stderr } = await runWaybill(["serve", "--data", temporaryFolder(), flag, value]);
  expect(code).toBe(1);
  for (const part of [flag, remedy]) expect(stderr).toContain(part);
  expect(stderr).not.toContain(PASSWORD);
});
