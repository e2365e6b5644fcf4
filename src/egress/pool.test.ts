import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { TestAuthority } from "../../test/support/certificates.js";
import {
  codedError,
  egressRig,
  httpListener,
  httpsListener,
  loopbackDialler,
  recordingDialler,
  TIMEOUT_MS,
  turnsUntil,
} from "../../test/support/egress-rig.js";
import type { Dialler } from "./dialler.js";
import type { SendResult } from "./outcome.js";

function times(count: number, send: (index: number) => Promise<SendResult>) {
  return Promise.all(Array.from({ length: count }, (_, index) => send(index)));
}

function tally(results: SendResult[]) {
  const counts: Record<string, number> = {};
  for (const { outcome } of results) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}

describe("growth", () => {
  it("reuses one connection for requests in turn, across paths and tenants", async () => {
    const { url, counts } = await httpListener();
    const { post } = egressRig();
    for (const tenant of ["a", "b", "c"]) await post(`${url}/${tenant}`, { tenant });
    expect(counts.accepted).toBe(1);
  });

  it("serves a burst from freed connections while a few dials are under way", async () => {
    const { url } = await httpListener();
    let dials = 0;
    const dialler: Dialler = (...to) =>
      ++dials <= 4 ? loopbackDialler()(...to) : new Promise(() => {});
    const { post } = egressRig({ dialler });
    expect(tally(await times(1600, () => post(url)))).toEqual({ succeeded: 1600 });
    expect(dials).toBeLessThanOrEqual(4 + 12);
  });

  it("dials at a doubling pace while no connection comes free", async () => {
    let requests = 0;
    const { url } = await httpListener(() => requests++);
    const held: (() => void)[] = [];
    const dialler: Dialler = async (...to) => {
      await new Promise<void>((resolve) => held.push(resolve));
      return loopbackDialler()(...to);
    };
    const { post } = egressRig({ dialler });
    times(200, () => post(url));
    await turnsUntil(() => held.length > 0);
    for (const round of [8, 16, 32]) {
      expect(held).toHaveLength(round);
      const expected = requests + round;
      for (const connect of held.splice(0)) connect();
      await turnsUntil(() => requests === expected);
    }
  });

  it("makes far fewer handshakes than a burst to a fast receiver has requests", async () => {
    const authority = new TestAuthority();
    onTestFinished(() => authority.remove());
    const { url, counts } = await httpsListener(authority.issue());
    const { post } = egressRig({ ca: authority.ca });
    expect(tally(await times(1600, () => post(url)))).toEqual({ succeeded: 1600 });
    expect(counts.accepted).toBeLessThan(400);
  });

  it("has no cap, so requests that hang do not hold up a neighbour on the same origin", async () => {
    const hung: ServerResponse[] = [];
    const { url, open } = await httpListener((request, response) =>
      request.url === "/hang" ? hung.push(response) : response.end(),
    );
    const { post, clock } = egressRig();
    const flood = times(300, () => post(`${url}/hang`));
    expect((await post(`${url}/well`)).outcome).toBe("succeeded");
    await turnsUntil(() => hung.length === 300);
    clock.advance(TIMEOUT_MS);
    expect(tally(await flood)).toEqual({ timeout: 300 });
    await turnsUntil(() => open.size <= 1);
  });

  it("does not let dials that hang hold back new ones", async () => {
    const { url } = await httpListener();
    let dials = 0;
    const dialler: Dialler = (...to) =>
      ++dials <= 8 ? new Promise(() => {}) : loopbackDialler()(...to);
    const { post, clock } = egressRig({ dialler });
    const results = times(20, () => post(url));
    await turnsUntil(() => dials === 8);
    clock.advance(500);
    expect(tally(await results)).toEqual({ succeeded: 20 });
  });

  it("gives each waiting request its own deadline", async () => {
    const { url } = await httpListener();
    let dials = 0;
    const dialler: Dialler = (...to) =>
      ++dials === 1 || dials === 2 ? new Promise(() => {}) : loopbackDialler()(...to);
    const { post, clock } = egressRig({ dialler });
    const brief = post(url, { timeoutMs: 1000 });
    const patient = post(url);
    await turnsUntil(() => dials === 2);
    clock.advance(1000);
    expect((await brief).outcome).toBe("timeout");
    const later = post(url);
    expect(tally(await Promise.all([patient, later]))).toEqual({ succeeded: 2 });
  });
});

describe("a failed dial", () => {
  it("fails everyone who waits for an origin that is down, with few dials", async () => {
    let dials = 0;
    const { post } = egressRig({
      dialler: async () => {
        dials++;
        throw codedError("ECONNREFUSED");
      },
    });
    expect(tally(await times(1000, () => post("http://127.0.0.1/")))).toEqual({
      connection_failed: 1000,
    });
    expect(dials).toBeLessThan(20);
  });

  it("costs one request when it is a stray", async () => {
    const { url } = await httpListener();
    let dials = 0;
    const dialler: Dialler = (...to) =>
      ++dials === 1 ? Promise.reject(codedError("ECONNRESET")) : loopbackDialler()(...to);
    const { post } = egressRig({ dialler });
    expect(tally(await times(100, () => post(url)))).toEqual({
      connection_failed: 1,
      succeeded: 99,
    });
  });
});

describe("idle connections", () => {
  it("are closed after half a minute", async () => {
    const { url, counts } = await httpListener();
    const sockets: Socket[] = [];
    const { post, clock } = egressRig({ dialler: recordingDialler(sockets) });
    await post(url);
    clock.advance(25_000);
    await post(url);
    clock.advance(25_000);
    expect(sockets.map(({ destroyed }) => destroyed)).toEqual([false]);
    clock.advance(5000);
    expect(sockets.map(({ destroyed }) => destroyed)).toEqual([true]);
    expect((await post(url)).outcome).toBe("succeeded");
    expect(counts.accepted).toBe(2);
  });

  it("stay bounded over thousands of hosts, and the oldest go first", async () => {
    const { port } = await httpListener();
    const sockets: Socket[] = [];
    const hosts = Array.from({ length: 2000 }, (_, index) => `host${index}.test`);
    const { post, clock } = egressRig({
      trust: hosts,
      resolver: { resolve: async () => ["10.0.0.1"] },
      dialler: recordingDialler(sockets),
      maxIdleConnections: 64,
    });
    for (let first = 0; first < hosts.length; first += 20) {
      const results = await times(20, (index) => post(`http://${hosts[first + index]}:${port}`));
      expect(tally(results)).toEqual({ succeeded: 20 });
      expect(sockets.filter(({ destroyed }) => !destroyed).length).toBeLessThanOrEqual(64);
      clock.advance(1);
    }
    expect(sockets.slice(-40).some(({ destroyed }) => destroyed)).toBe(false);
    clock.advance(30_000);
    expect(sockets.every(({ destroyed }) => destroyed)).toBe(true);
  });
});

it("closing ends every request, whether sent, waiting or late, and every socket", async () => {
  let requests = 0;
  const { url, open } = await httpListener(() => requests++);
  const { post, egress } = egressRig();
  const sent = times(3, () => post(url));
  await turnsUntil(() => requests === 3);
  const waiting = times(20, () => post(url));
  await egress.close();
  expect(tally([...(await sent), ...(await waiting), await post(url)])).toEqual({
    connection_failed: 24,
  });
  await turnsUntil(() => open.size === 0);
  expect(requests).toBe(3);
});
