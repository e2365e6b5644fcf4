import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { Api } from "../support/api.js";
import { EXECUTABLE, startProgram } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";

it("waybill demo --open serves a day of history, and leaves nothing after Ctrl-C", async () => {
  const TMPDIR = temporaryFolder();
  const demo = startProgram(process.execPath, [EXECUTABLE, "demo", "--open"], { TMPDIR });
  const [, url = "", token] = await demo.untilOutput(/(http\S+)\/console\/#token=(\S+)\n/);
  const keyless = new Api(url, "");
  const api = keyless.as((await keyless.ok("POST", "/console-sessions", { token })).token);

  const { buckets, totals } = await api.ok("GET", "/tenants/acme/stats");
  expect(buckets.filter(({ attempts }) => attempts > 0).length).toBeGreaterThanOrEqual(23);
  expect(totals.failed).toBeGreaterThan(0);
  const { data } = await api.ok("GET", "/tenants/acme/endpoint-health");
  expect(data.map(({ state }) => state)).toEqual(
    expect.arrayContaining(["healthy", "failing", "disabled"]),
  );
  expect(readdirSync(TMPDIR)).toHaveLength(1);

  expect(await demo.end("SIGINT")).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
}, 180_000);
