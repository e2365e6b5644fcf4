import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { fingerprintOf } from "../../src/secrets/sealer.js";
import { runWaybill } from "../support/executable.js";
import { sealedEndpoint } from "../support/rotation.js";
import { startService } from "../support/service.js";

test("the master key is rotated to the command's own variable, and the audit log shows it", async () => {
  const { api } = await startService({ masterKey: randomBytes(32) });
  const endpoint = await sealedEndpoint(api);
  const connection = { WAYBILL_URL: api.url, WAYBILL_KEY: api.key };
  const key = randomBytes(32);

  const keyless = await runWaybill(["master-key", "rotate"], connection);
  expect([keyless.code, keyless.stderr]).toEqual([1, expect.stringContaining("openssl rand")]);
  const variables = { ...connection, WAYBILL_NEW_MASTER_KEY: key.toString("base64") };
  const { stdout, stderr } = await runWaybill(["master-key", "rotate"], variables);
  expect(stdout).toContain(`${fingerprintOf(key)}.\nNo other key is needed`);
  expect(stderr).toContain("set WAYBILL_MASTER_KEY to the new key");
  expect((await runWaybill(["master-key", "status"], connection)).stdout).toBe(stdout);
  await endpoint.expectDelivery();

  const audit = await runWaybill(["audit", "--action", "master_key.rotated"], connection);
  expect(audit.stdout).toMatch(
    /^TIME .*\n\S+ +- +master_key.rotated +\w+ +operator key WAYBILL_OPERATOR_KEY +127.0.0.1 +fingerprint\n$/,
  );
});

test("a key with the role metrics prints the metrics, and a tenant's key is refused", async () => {
  const { api } = await startService();
  await api.ok("PUT", "/tenants/acme", {});
  await api.ok("POST", "/tenants/acme/events", { type: "invoice.paid", data: {} });
  const metricsWith = async (path: string, role: string) => {
    const { key } = await api.ok("POST", path, { role });
    return runWaybill(["metrics"], { WAYBILL_URL: api.url, WAYBILL_KEY: key });
  };

  expect(await metricsWith("/keys", "metrics")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("\nwaybill_events_total 1\n"),
  });
  expect(await metricsWith("/tenants/acme/keys", "admin")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("operator or metrics"),
  });
});
