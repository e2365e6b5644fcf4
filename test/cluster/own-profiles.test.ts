import { describe, expect, it } from "vitest";
import { readProfileFiles } from "../../src/endpoints/profile-files.js";
import { runWaybill } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { serveNode, startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { GITHUB_FILE, profileFile, stripeWith } from "../support/profile-files.js";
import { startReceiver } from "../support/receiver.js";

describe.skipIf(!hasPostgres)("the platform's own profile, across nodes", () => {
  it("reaches a running node that never had the file, and so does an edit", async () => {
    const url = await freshDatabase();
    const old = await startNode(url);
    const receiver = await startReceiver();
    const tenant = await old.api.newTenant();
    const roll = (userAgent: string) =>
      serveNode(
        url,
        "--role",
        "api",
        "--profile",
        GITHUB_FILE,
        "--profile",
        profileFile(stripeWith({ userAgent })),
      );

    await roll("Acme/1");
    await tenant.addEndpoint({ url: receiver.url, profile: "stripe" });
    await tenant.publish();
    expect((await receiver.nth(1)).headers["user-agent"]).toBe("Acme/1");
    await roll("Acme/2");
    await tenant.publish();
    expect((await receiver.nth(2)).headers["user-agent"]).toBe("Acme/2");
    expect(await old.api.all("/profiles")).toHaveLength(6);
  });

  it("is stored once by nodes that start together", async () => {
    const url = await freshDatabase();
    const profiles = readProfileFiles([GITHUB_FILE]);
    const nodes = await Promise.all([1, 2, 3].map(() => startNode(url, { profiles })));
    const lines = nodes.flatMap(({ logLines }) => logLines);
    expect(lines.filter((line) => line.includes("profile is stored"))).toHaveLength(1);
  });

  it("is never deleted from under an endpoint that is being made", async () => {
    const url = await freshDatabase();
    const names = Array.from({ length: 20 }, (_, index) => `p${index}`);
    const profiles = readProfileFiles(names.map((name) => profileFile(stripeWith({ name }))));
    const [one, other] = [await startNode(url, { profiles }), await startNode(url)];
    const { path } = await one.api.newTenant();
    for (const profile of names) {
      const [made, deleted] = await Promise.all([
        one.api.call("POST", `${path}/endpoints`, { url: null, profile }),
        other.api.call("DELETE", `/profiles/${profile}`),
      ]);
      expect(["201 409", "422 204"]).toContain(`${made.status} ${deleted.status}`);
    }
  });
});

it("a wrong file stops the start with the file, the field and the remedy", async () => {
  const file = profileFile(stripeWith({ signedText: "{timestamp}" }));
  const { code, stderr } = await runWaybill(["serve", "--port", "0", "--data", temporaryFolder()], {
    WAYBILL_PROFILE: `${GITHUB_FILE}, ${file}`,
  });
  expect(code).toBe(1);
  expect(stderr).toContain(`error: ${file}: signedText must end with {body}`);
});
