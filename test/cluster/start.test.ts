import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runWaybill } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { serveNode, startNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";

const refusal = (text: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });

describe.skipIf(!hasPostgres)("starting on PostgreSQL", () => {
  it("needs the installation's master key, and leaves the data folder alone", async () => {
    const [url, data] = [await freshDatabase(), join(temporaryFolder(), "data")];
    await serveNode(url, "--data", data);
    const args = ["serve", "--port", "0", "--database-url", url, "--data", data];
    expect(await runWaybill(args)).toEqual(refusal("needs the same WAYBILL_MASTER_KEY"));
    const wrongKey = { WAYBILL_MASTER_KEY: randomBytes(32).toString("base64") };
    expect(await runWaybill(args, wrongKey)).toEqual(refusal("is not the one that seals"));
    expect(existsSync(data)).toBe(false);
  });

  it("is the only way to have a role", async () => {
    const args = ["serve", "--role", "worker", "--data", temporaryFolder()];
    expect(await runWaybill(args)).toEqual(refusal("--role worker needs --database-url"));
  });

  it("shows the first key on one of the nodes that start together", async () => {
    const url = await freshDatabase();
    const nodes = await Promise.all(
      [1, 2, 3].map(() => startNode(url, { operatorKey: undefined })),
    );
    expect(nodes.filter(({ server }) => server.firstKey)).toHaveLength(1);
  });

  it("lets the command line make a key from the database alone", async () => {
    const url = await freshDatabase();
    const args = ["keys", "create", "--database-url", url];
    expect(await runWaybill(args)).toEqual(refusal("holds no Waybill data"));
    const { api } = await startNode(url);
    const { stdout } = await runWaybill(args);
    expect((await api.as(stdout.trim()).call("GET", "/tenants")).status).toBe(200);
  });
});
