import type { TLSSocket } from "node:tls";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { TestAuthority } from "../../test/support/certificates.js";
import {
  codedError,
  egressRig,
  httpListener,
  httpsListener,
  loopbackDialler,
  rawListener,
  TIMEOUT_MS,
  turnsUntil,
} from "../../test/support/egress-rig.js";
import type { Dialler } from "./dialler.js";

const PUBLIC_V4 = "93.184.216.34";
const PUBLIC_V6 = "2606:2800:220:1::1";
const authority = new TestAuthority();
const { ca } = authority;
const identity = authority.issue(["hooks.test", "xn--mller-kva.test", "localhost", "127.0.0.1"]);
afterAll(() => authority.remove());

describe("TLS", () => {
  it.each([
    ["hooks.test", "hooks.test"],
    ["hooks.test.", "hooks.test"],
    ["Müller.test", "xn--mller-kva.test"],
    ["localhost", "localhost"],
    ["127.0.0.1", false],
  ])("verifies %s and names it in the handshake", async (host, servername) => {
    const { port } = await httpsListener(identity, (request, response) =>
      response.end(String((request.socket as TLSSocket).servername)),
    );
    const { post } = egressRig({ ca, resolver: { resolve: async () => [PUBLIC_V4] } });
    const result = await post(`https://${host}:${port}/`);
    expect(result.outcome).toBe("succeeded");
    expect(String(result.responseBody)).toBe(String(servername));
  });

  it.each([
    ["has expired", () => authority.expired()],
    ["is self-signed", () => authority.selfSigned()],
    ["is for another name", () => authority.wrongName()],
  ])(
    "sends nothing when the certificate %s, whatever the environment says",
    async (cause, make) => {
      vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
      onTestFinished(() => void vi.unstubAllEnvs());
      const handler = vi.fn();
      const { port } = await httpsListener(make(), handler);
      const { post } = egressRig({ ca });
      for (const host of ["localhost", "127.0.0.1", "localhost"]) {
        expect(await post(`https://${host}:${port}/`)).toMatchObject({
          outcome: "tls_failed",
          errorMessage: expect.stringContaining(cause),
        });
      }
      expect(handler).not.toHaveBeenCalled();
    },
  );

  it("does not know a private authority unless told", async () => {
    const { url } = await httpsListener(identity);
    expect((await egressRig().post(url)).errorMessage).toContain("unknown authority");
  });

  it("says when the port speaks plain HTTP", async () => {
    const { port } = await httpListener();
    expect(await egressRig({ ca }).post(`https://127.0.0.1:${port}`)).toMatchObject({
      outcome: "tls_failed",
      errorMessage: expect.stringContaining("does not speak TLS"),
    });
  });

  it("reports a demand for a client certificate as a TLS failure", async () => {
    const { url } = await httpsListener({
      ...identity,
      ca,
      requestCert: true,
      rejectUnauthorized: true,
    });
    expect(await egressRig({ ca }).post(url)).toMatchObject({
      outcome: "tls_failed",
      errorMessage: expect.stringContaining("client certificate"),
    });
  });

  it("resumes a session on the next connection, but never under another name", async () => {
    const { port } = await httpsListener(identity, (request, response) => {
      response.setHeader("connection", "close");
      response.end(String((request.socket as TLSSocket).isSessionReused()));
    });
    const { post } = egressRig({ ca, resolver: { resolve: async () => [PUBLIC_V4] } });
    expect(String((await post(`https://hooks.test:${port}`)).responseBody)).toBe("false");
    expect(String((await post(`https://hooks.test:${port}`)).responseBody)).toBe("true");
    expect((await post(`https://other.test:${port}`)).outcome).toBe("tls_failed");
  });

  it("times out a handshake that hangs, and closes its socket", async () => {
    const { port, open } = await rawListener(() => {});
    const { post, clock } = egressRig({ ca });
    const result = post(`https://127.0.0.1:${port}`);
    await turnsUntil(() => open.size === 1);
    clock.advance(TIMEOUT_MS);
    expect((await result).outcome).toBe("timeout");
    await turnsUntil(() => open.size === 0);
  });
});

describe("the guard in the send path", () => {
  it.each([
    [["10.0.0.5"]],
    [["::ffff:10.0.0.5"]],
    [[PUBLIC_V4, "192.168.0.1"]],
    [[PUBLIC_V4, "fd00::1"]],
    [["other.test"]],
  ])("dials nothing when a name resolves to %j", async (addresses) => {
    const { post, dialled } = egressRig({ trust: [], names: { "hooks.test": addresses } });
    const result = await post("https://hooks.test/in?token=hunter2");
    expect(result.outcome).toBe("destination_refused");
    expect(result.errorMessage).toMatch(/^private_address: .*--trust-destination hooks.test:443$/);
    expect(result.errorMessage).not.toContain(addresses.at(-1));
    expect(dialled).toEqual([]);
  });

  it("checks a name again for each new connection", async () => {
    const { port } = await httpsListener(identity, (_, response) =>
      response.setHeader("connection", "close").end(),
    );
    const names = { "hooks.test": [PUBLIC_V4] };
    const { post, dialled } = egressRig({ ca, trust: [], names });
    expect((await post(`https://hooks.test:${port}`)).outcome).toBe("succeeded");
    names["hooks.test"] = ["127.0.0.1"];
    expect((await post(`https://hooks.test:${port}`)).outcome).toBe("destination_refused");
    expect(dialled).toEqual([PUBLIC_V4]);
  });

  it("refuses a URL that was saved under an earlier trust setting", async () => {
    const { url } = await httpListener();
    const { post, dialled } = egressRig({ trust: [] });
    for (const saved of [url, "http://hooks.test/", "not a URL"]) {
      expect((await post(saved)).outcome).toBe("destination_refused");
    }
    expect(dialled).toEqual([]);
  });

  it("never lends a connection opened under one tenant's trust to another", async () => {
    const { port, open } = await httpsListener(identity);
    const names = { "hooks.test": ["10.0.0.5"] };
    const { post } = egressRig({ ca, names, trust: ["acme@10.0.0.0/8"] });
    const url = `https://hooks.test:${port}`;
    for (let round = 0; round < 2; round++) {
      const results = await Promise.all(["other", "acme"].map((tenant) => post(url, { tenant })));
      expect(results.map(({ outcome }) => outcome)).toEqual(["destination_refused", "succeeded"]);
      expect(open.size).toBe(1);
    }
  });
});

describe("resolving and dialling", () => {
  it("reports a name that does not resolve", async () => {
    const { post } = egressRig({ names: { "empty.test": [] } });
    expect(await post("https://missing.test/")).toMatchObject({
      outcome: "dns_failed",
      errorMessage: "Could not resolve missing.test: the name does not exist (ENOTFOUND)",
    });
    expect((await post("https://empty.test/")).outcome).toBe("dns_failed");
  });

  it("counts DNS against the deadline, and dials nothing after it", async () => {
    let answer = (_: string[]) => {};
    const resolver = { resolve: () => new Promise<string[]>((resolve) => (answer = resolve)) };
    const { post, clock, dialled } = egressRig({ resolver });
    const result = post("https://hooks.test/");
    clock.advance(TIMEOUT_MS);
    expect(await result).toMatchObject({ outcome: "timeout", errorMessage: "Request timed out" });
    answer([PUBLIC_V4]);
    await new Promise(setImmediate);
    expect(dialled).toEqual([]);
  });

  it.each([
    [PUBLIC_V4, "refuses"],
    [PUBLIC_V4, "is silent"],
    [PUBLIC_V6, "refuses"],
    [PUBLIC_V6, "is silent"],
  ])("delivers when %s %s and the other family works", async (dead, manner) => {
    const { port } = await httpsListener(identity);
    const signals: AbortSignal[] = [];
    const dialler: Dialler = (address, port, signal) => {
      signals.push(signal);
      if (address !== dead) return loopbackDialler()(address, port, signal);
      return manner === "refuses"
        ? Promise.reject(codedError("ECONNREFUSED"))
        : new Promise(() => {});
    };
    const names = { "hooks.test": [PUBLIC_V6, PUBLIC_V4] };
    const { post, clock } = egressRig({ ca, dialler, names });
    const result = post(`https://hooks.test:${port}`);
    await turnsUntil(() => signals.length > 0);
    clock.advance(250);
    expect((await result).outcome).toBe("succeeded");
    expect(signals.every((signal) => signal.aborted)).toBe(true);
  });

  it("reaches a host that needs 400 ms to connect while its other address is dead", async () => {
    const { port } = await httpsListener(identity);
    let dials = 0;
    const dialler: Dialler = async (address, port, signal) => {
      dials++;
      if (address === PUBLIC_V6) throw codedError("ENETUNREACH");
      await new Promise<void>((resolve) => clock.after(400, resolve));
      return loopbackDialler()(address, port, signal);
    };
    const names = { "hooks.test": [PUBLIC_V4, PUBLIC_V6] };
    const { post, clock } = egressRig({ ca, dialler, names });
    const result = post(`https://hooks.test:${port}`);
    await turnsUntil(() => dials === 1);
    clock.advance(250);
    await turnsUntil(() => dials === 2);
    clock.advance(150);
    expect((await result).outcome).toBe("succeeded");
  });

  it("reports a refused connection", async () => {
    const { url, server } = await httpListener();
    await new Promise((closed) => server.close(closed));
    expect(await egressRig().post(`${url}/?token=hunter2`)).toMatchObject({
      outcome: "connection_failed",
      errorMessage: `Could not connect to ${new URL(url).host}: the connection was refused (ECONNREFUSED)`,
    });
  });
});
