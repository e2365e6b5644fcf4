import { describe, expect, it } from "vitest";
import { MINUTE, SECOND } from "../../src/base/clock.js";
import { Waybill } from "../../src/client/index.js";
import type { Api } from "../support/api.js";
import { startServiceOnManualClock } from "../support/service.js";

/** How many of `count` calls at once get each status. */
async function tally(api: Api, count: number, headers: Record<string, string> = {}) {
  const calls = Array.from({ length: count }, () => api.call("GET", "/me", undefined, headers));
  const counts: Record<number, number> = {};
  for (const { status } of await Promise.all(calls)) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

const from = (address: string) => ({ "x-forwarded-for": address });

describe("the limit on a tenant key's rate", () => {
  it("allows a burst and then the rate, and touches no other tenant and no platform key", async () => {
    const { api, clock } = await startServiceOnManualClock({ keyRateLimit: 2 });
    const [noisy, quiet] = [await api.newTenant(), await api.newTenant()];
    const key = await noisy.newKey("reader");
    expect(await tally(key, 30)).toEqual({ 200: 20, 429: 10 });
    const { headers, body } = await key.call("GET", "/me");
    expect([headers.get("retry-after"), body.error.code]).toEqual(["1", "rate_limited"]);
    expect(await tally(await quiet.newKey("reader"), 20)).toEqual({ 200: 20 });
    const reporter = api.as((await api.ok("POST", "/keys", { role: "reporter" })).key);
    for (const platform of [api, reporter]) expect(await tally(platform, 50)).toEqual({ 200: 50 });
    clock.advance(SECOND);
    expect(await tally(key, 5)).toEqual({ 200: 2, 429: 3 });
  });

  it("is not escaped with more sessions or keys, and leaves room to revoke a wild key", async () => {
    const { api } = await startServiceOnManualClock({ keyRateLimit: 1 });
    const tenant = await api.newTenant();
    const wild = await tenant.newKey("admin");
    const signIn = () => api.as("").call("POST", "/console-sessions", { token: wild.key });
    const session = api.as((await signIn()).body.token);
    expect(await tally(session, 50)).toEqual({ 200: 9, 429: 41 });
    expect(await tally(wild, 1)).toEqual({ 429: 1 });
    expect((await signIn()).status).toBe(429);

    expect(await tally(await tenant.newKey("admin"), 10)).toEqual({ 200: 10 });
    const refusal = await (await tenant.newKey("admin")).refused("GET", "/me");
    expect(refusal).toMatchObject({ status: 429, message: expect.stringContaining("together") });
  });

  it("is waited out by the client, even for a call that is not safe to repeat", async () => {
    const { api, clock } = await startServiceOnManualClock({ keyRateLimit: 1 });
    const tenant = await api.newTenant();
    const admin = await tenant.newKey("admin");
    await tally(admin, 10);
    const client = new Waybill({
      url: api.url,
      key: admin.key,
      onRetry: () => clock.advance(SECOND),
    });
    await client.keys.create(tenant.id, { role: "reader" });
    expect(await api.all(`${tenant.path}/keys`)).toHaveLength(2);
  });
});

describe("the limit on failed sign-ins", () => {
  it("refuses more wrong keys from an address, but never a good key or session", async () => {
    const { api, clock } = await startServiceOnManualClock({ failedSignInLimit: 5 });
    const tenant = await api.newTenant();
    const signIn = (token: string) => api.as("").call("POST", "/console-sessions", { token });
    expect((await signIn("wbl_wrong")).status).toBe(401);
    expect(await tally(api.as("wrong"), 10)).toEqual({ 401: 4, 429: 6 });
    const { status, headers, body } = await signIn("wrong");
    expect([status, headers.get("retry-after"), body.error.code]).toEqual([
      429,
      "12",
      "too_many_failed_sign_ins",
    ]);

    const unused = await tenant.newKey("reader");
    const flood = tally(api.as("wbs_wrong"), 100);
    const session = api.as((await signIn(unused.key)).body.token);
    for (const good of [api, unused, session]) expect(await tally(good, 3)).toEqual({ 200: 3 });
    expect(await flood).toEqual({ 429: 100 });
    clock.advance(MINUTE);
    expect(await tally(api.as("wrong"), 6)).toEqual({ 401: 5, 429: 1 });
  });

  it("believes X-Forwarded-For only as far as trusted proxies have written it", async () => {
    const service = await startServiceOnManualClock({
      failedSignInLimit: 1,
      trustProxy: ["10.0.0.0/8"],
    });
    const statusesFrom = async (...addresses: string[]) => {
      const statuses = [];
      for (const address of addresses) {
        statuses.push(
          (await service.api.as("wrong").call("GET", "/me", undefined, from(address))).status,
        );
      }
      return statuses;
    };
    expect(await statusesFrom("192.0.2.1", "192.0.2.2")).toEqual([401, 429]);

    await service.restart({ trustProxy: ["127.0.0.1/32", "10.0.0.0/8"] });
    expect(await statusesFrom("192.0.2.1", "192.0.2.2")).toEqual([401, 401]);
    const same = [
      "192.0.2.9, 192.0.2.1",
      "192.0.2.1, 10.1.2.3",
      "192.0.2.1:5000",
      "::ffff:192.0.2.1",
    ];
    expect(await statusesFrom(...same)).toEqual([429, 429, 429, 429]);
    expect(await statusesFrom("2001:db8::1", "[2001:db8::2]:443", "2001:db8:0:1::1")).toEqual([
      401, 429, 401,
    ]);
    expect(await statusesFrom("unknown", "<b>")).toEqual([401, 429]);
  });
});
