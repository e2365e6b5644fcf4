import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ipaddr from "ipaddr.js";
import { expect, it, onTestFinished } from "vitest";
import { turnsUntil } from "../../test/support/egress-rig.js";
import { ManualClock } from "../../test/support/manual-clock.js";
import { SystemResolver } from "./resolver.js";

const HEADER_BYTES = 12;
const AAAA = 28;

function questionIn(query: Buffer) {
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (; query.readUInt8(at) > 0; at += query.readUInt8(at) + 1) {
    labels.push(query.toString("latin1", at + 1, at + 1 + query.readUInt8(at)));
  }
  const family = query.readUInt16BE(at + 1) === AAAA ? 6 : 4;
  return {
    name: labels.join(".").toLowerCase(),
    family,
    bytes: query.subarray(HEADER_BYTES, at + 5),
  };
}

function answerTo(query: Buffer, addresses: string[] | undefined) {
  const { family, bytes } = questionIn(query);
  const records = (addresses ?? [])
    .filter((address) => isIP(address) === family)
    .map((address) => ipaddr.parse(address).toByteArray())
    .map((data) => [
      0xc0,
      HEADER_BYTES,
      ...bytes.subarray(-4),
      0,
      0,
      0,
      0,
      0,
      data.length,
      ...data,
    ]);
  const header = [
    ...query.subarray(0, 2),
    0x81,
    addresses ? 0x80 : 0x83,
    0,
    1,
    0,
    records.length,
    0,
    0,
    0,
    0,
  ];
  return Buffer.from([...header, ...bytes, ...records.flat()]);
}

/** A resolver whose only name server is one on loopback, which ignores the queries in `silent`. */
async function rig({
  zone = {} as Record<string, string[]>,
  silent = [] as string[],
  hosts = "",
  resolvConf = "",
}) {
  const asked: string[] = [];
  const server = createSocket("udp4", (query, from) => {
    const { name, family } = questionIn(query);
    asked.push(`${name}/${family}`);
    if (silent.includes(name) || silent.includes(`${name}/${family}`)) return;
    server.send(answerTo(query, zone[name]), from.port, from.address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(tmpdir(), "waybill-dns-"));
  const files = { hostsFile: join(folder, "hosts"), resolvConf: join(folder, "resolv.conf") };
  if (hosts) writeFileSync(files.hostsFile, hosts);
  if (resolvConf) writeFileSync(files.resolvConf, resolvConf);
  const clock = new ManualClock();
  const resolver = new SystemResolver(clock, {
    ...files,
    servers: [`127.0.0.1:${server.address().port}`],
  });
  onTestFinished(() => {
    resolver.close();
    server.close();
    rmSync(folder, { recursive: true });
  });
  return { resolver, clock, asked, ...files };
}

it.each([[["192.0.2.1", "192.0.2.2", "2001:db8::1"]], [["192.0.2.1"]], [["2001:db8::1"]]])(
  "finds every address in %j",
  async (addresses) => {
    const { resolver } = await rig({ zone: { "hooks.test": addresses } });
    expect(await resolver.resolve("hooks.test")).toEqual(addresses);
  },
);

it("says why a name has no address", async () => {
  const { resolver } = await rig({ zone: { "empty.test": [] } });
  await expect(resolver.resolve("missing.test")).rejects.toMatchObject({ code: "ENOTFOUND" });
  await expect(resolver.resolve("empty.test")).rejects.toMatchObject({ code: "ENODATA" });
});

it("answers for other names while many resolve slowly, and gives those up when closed", async () => {
  const silent = Array.from({ length: 16 }, (_, index) => `slow${index}.test`);
  const { resolver } = await rig({
    silent,
    zone: { "quick.test": ["192.0.2.1"] },
    hosts: "192.0.2.9 listed",
  });
  const slow = Promise.allSettled(silent.map((name) => resolver.resolve(name)));
  expect(await resolver.resolve("quick.test")).toEqual(["192.0.2.1"]);
  expect(await resolver.resolve("listed")).toEqual(["192.0.2.9"]);
  resolver.close();
  expect(await slow).toMatchObject(silent.map(() => ({ reason: { code: "ECANCELLED" } })));
});

it("does not wait long for a server that ignores AAAA queries", async () => {
  const { resolver, clock, asked } = await rig({
    zone: { "old.test": ["192.0.2.1"] },
    silent: ["old.test/6"],
  });
  let addresses: string[] | undefined;
  resolver.resolve("old.test").then((found) => {
    addresses = found;
  });
  await turnsUntil(() => {
    clock.advance(100);
    return addresses !== undefined;
  });
  expect(addresses).toEqual(["192.0.2.1"]);
  expect(asked).toContain("old.test/6");
});

it("shares a lookup that is under way, and remembers nothing afterwards", async () => {
  const zone = { "hooks.test": ["192.0.2.1"] };
  const { resolver } = await rig({ zone });
  const [first, second] = await Promise.all([
    resolver.resolve("hooks.test"),
    resolver.resolve("hooks.test"),
  ]);
  expect(second).toBe(first);
  zone["hooks.test"] = ["192.0.2.2"];
  expect(await resolver.resolve("hooks.test")).toEqual(["192.0.2.2"]);
});

it("reads the hosts file first, and notices when it changes", async () => {
  const hosts =
    "# 192.0.2.7 billing\r\n192.0.2.1\tBilling billing.test # ours\r\n2001:db8::1 billing\r\nnonsense billing\r\n";
  const { resolver, clock, asked, hostsFile } = await rig({ hosts });
  expect(await resolver.resolve("billing")).toEqual(["192.0.2.1", "2001:db8::1"]);
  expect(await resolver.resolve("billing.test.")).toEqual(["192.0.2.1"]);
  writeFileSync(hostsFile, "192.0.2.2 billing");
  clock.advance(5000);
  expect(await resolver.resolve("billing")).toEqual(["192.0.2.2"]);
  expect(asked).toEqual([]);
});

it("completes short names from the search list", async () => {
  const { resolver, asked } = await rig({
    resolvConf: "search shop.svc.cluster.test svc.cluster.test\noptions timeout:1 ndots:5\n",
    zone: {
      "billing.shop.svc.cluster.test": ["192.0.2.1"],
      "ledger.finance.svc.cluster.test": ["192.0.2.2"],
      "hooks.test": ["192.0.2.3"],
    },
  });
  expect(await resolver.resolve("hooks.test")).toEqual(["192.0.2.3"]);
  expect(new Set(asked)).toEqual(new Set(["hooks.test/4", "hooks.test/6"]));
  expect(await resolver.resolve("billing")).toEqual(["192.0.2.1"]);
  expect(await resolver.resolve("ledger.finance")).toEqual(["192.0.2.2"]);
  await expect(resolver.resolve("billing.")).rejects.toMatchObject({ code: "ENOTFOUND" });
});
