import { describe, expect, it } from "vitest";
import { startReceiver } from "../support/receiver.js";
import { startService } from "../support/service.js";

/** Names resolve as the test says, and nothing is ever dialled. */
async function setUp(addresses: Record<string, string[]>) {
  const dialled: string[] = [];
  const network = {
    resolver: { resolve: async (name: string) => addresses[name] ?? [], close() {} },
    dialler: async (address: string) => {
      dialled.push(address);
      throw new Error("This test dials nothing.");
    },
  };
  const { api } = await startService({ trust: [], network });
  return { api, dialled, tenant: await api.newTenant() };
}

describe("the guard", () => {
  it("refuses a name that has turned private, for a first attempt, a test and a redelivery", async () => {
    const addresses = { "hooks.example.com": ["93.184.215.14"] };
    const { api, tenant, dialled } = await setUp(addresses);
    const { path } = await tenant.addEndpoint({
      url: "https://hooks.example.com/",
      retry_schedule: [],
    });
    addresses["hooks.example.com"] = ["10.0.0.7"];

    const first = await tenant.untilDelivery((await tenant.publish()).id, { status: "failed" });
    await api.ok("POST", `${path}/test`);
    await api.ok("POST", `${tenant.path}/deliveries/${first.id}/redeliver`);
    await tenant.untilNonePending();

    const details = await Promise.all(
      (await tenant.deliveries()).map(({ id }) => tenant.delivery(id)),
    );
    const refused = {
      outcome: "destination_refused",
      error_message: expect.stringMatching(/private/),
    };
    expect(details).toMatchObject(Array(3).fill({ attempts: [refused] }));
    expect(dialled).toEqual([]);
  });

  it("judges a PATCH as it does a new endpoint", async () => {
    const { api, tenant } = await setUp({});
    const { path } = await tenant.addEndpoint({ url: "https://hooks.example.com/" });
    for (const url of ["https://10.1/", "https://0xa.0.0.1/", "https://[::ffff:a00:1]/"]) {
      expect(await api.refused("PATCH", path, { url })).toMatchObject({
        status: 422,
        code: "invalid_url",
      });
    }
    expect((await api.ok("GET", path)).url).toBe("https://hooks.example.com/");
  });

  it("trusts a destination only for its tenant, and only while the flag is given", async () => {
    const { api, restart } = await startService({ trust: ["acme@127.0.0.1"] });
    const receiver = await startReceiver();
    const [acme, other] = [await api.newTenant("acme"), await api.newTenant()];
    await acme.addEndpoint({ url: `${receiver.url}/a%2Fb?to=c%2Fd` });
    expect(
      (await api.refused("POST", `${other.path}/endpoints`, { url: receiver.url })).status,
    ).toBe(422);
    await acme.publish();
    expect((await receiver.nth(1)).url).toBe("/hooks/a%2Fb?to=c%2Fd");

    await restart({ trustDestination: [] });
    const { attempts } = await acme.untilDelivery((await acme.publish()).id, { attempt_count: 1 });
    expect(attempts[0].outcome).toBe("destination_refused");
    expect(receiver.requests).toHaveLength(1);
  });
});
