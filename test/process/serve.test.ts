import { randomBytes } from "node:crypto";
import { readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import BetterSqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import { eventually } from "../support/api.js";
import { TestAuthority } from "../support/certificates.js";
import { runWaybill, serve } from "../support/executable.js";
import { bytesIn, temporaryFolder } from "../support/folders.js";
import { judges } from "../support/manual-verifiers.js";
import { hang, startReceiver } from "../support/receiver.js";

const NO_OPERATOR_KEY = { WAYBILL_OPERATOR_KEY: "" };

async function refusedStart(args: string[], variables: Record<string, string> = {}) {
  const { code, stderr } = await runWaybill(
    ["serve", "--port", "0", ...args],
    variables,
    temporaryFolder(),
  );
  expect(code).toBe(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}

describe("waybill serve", () => {
  it("delivers over verified TLS in every profile, as independent verifiers judge", async () => {
    const authority = new TestAuthority();
    onTestFinished(() => authority.remove());
    const { api } = await serve(["--data", temporaryFolder()], {
      NODE_EXTRA_CA_CERTS: authority.caFile,
    });
    const tenant = await api.newTenant();
    for (const [profile, judge] of Object.entries(judges)) {
      const receiver = await startReceiver(() => 204, authority.issue());
      const { secret } = await tenant.addEndpoint({
        url: receiver.url,
        profile,
        event_types: [profile],
      });
      await tenant.publish({ vendor: "Müller 🧾" }, profile);
      const request = await receiver.nth(1);
      expect(() => judge(request, secret)).not.toThrow();
      expect(() => judge({ ...request, body: Buffer.from(`${request.body} `) }, secret)).toThrow();
    }

    const impostor = await startReceiver(() => 204, authority.selfSigned());
    await tenant.addEndpoint({ url: impostor.url });
    const { attempts } = await tenant.untilDelivery((await tenant.publish()).id, {
      attempt_count: 1,
    });
    expect(attempts).toMatchObject([
      { outcome: "tls_failed", error_message: expect.stringMatching(/self.signed/) },
    ]);
  });

  it("prints a first key once, keeps it only as a hash, and keeps its folder private", async () => {
    const data = join(temporaryFolder(), "new", "data");
    const first = await serve(["--data", data], NO_OPERATOR_KEY);
    const [key] = await first.untilOutput(/wb_[\w-]{43}/);
    await first.untilOutput(/curl .*\/api\/v1\/tenants\/acme/);
    await first.api.as(key).newTenant();
    for (const name of [".", ...readdirSync(data)]) {
      expect(statSync(join(data, name)).mode & 0o077, name).toBe(0);
    }
    expect(bytesIn(data).includes(key)).toBe(false);
    expect(await first.end("SIGINT")).toBe(0);

    const second = await serve(["--data", data], NO_OPERATOR_KEY);
    expect(await second.api.as(key).all("/tenants")).toHaveLength(1);
    const { stdout } = await runWaybill(["keys", "create", "--role", "operator", "--data", data]);
    expect(
      await second.api.as(/wb_[\w-]{43}/.exec(stdout)?.[0] ?? "").all("/tenants"),
    ).toHaveLength(1);
    await second.end("SIGTERM");
    expect(second.output()).not.toContain("wb_");
  });

  it("takes each flag as a variable too", async () => {
    const data = temporaryFolder();
    const { api } = await serve([], { WAYBILL_DATA: data, WAYBILL_RETENTION_DAYS: "0.00001" });
    const tenant = await api.newTenant();
    const { id } = await tenant.publish();
    expect(readdirSync(data)).toContain("waybill.db");
    await eventually(() => api.refused("GET", `${tenant.path}/events/${id}`));
  });

  it.each([
    [["--port", "http"], {}, /--port.*whole number/],
    [["--retention-days", "0"], {}, /--retention-days.*above 0/],
    [["--results-retention-days", "never"], {}, /--results-retention-days.*above 0/],
    [["--results-url", "https://example.com/results"], {}, /--results-url.*\{id\}/],
    [["--download-url", "https://example.com/{team}/{id}"], {}, /--download-url.*\{tenant\}/],
    [["--public-url", "hooks.example.com"], {}, /--public-url.*https:/],
    [["--trust-destination", "http://localhost:3000"], {}, /--trust-destination/],
    [["--retension-days", "1"], {}, /unknown option.*--retention-days/s],
    [[], { WAYBILL_RETENTION_DAYS: "a month" }, /WAYBILL_RETENTION_DAYS/],
    [[], { WAYBILL_OPERATOR_KEY: "hunter2" }, /^(?!.*hunter2).*WAYBILL_OPERATOR_KEY must be 32/],
    [[], { WAYBILL_MASTER_KEY: "hunter2" }, /^(?!.*hunter2).*WAYBILL_MASTER_KEY must be 32 bytes/],
    [["--data", "/dev/null/data"], {}, /Cannot use the data folder/],
  ])("refuses to start with %j %j", async (args, variables, message) => {
    expect(await refusedStart(args, variables)).toMatch(message);
  });

  it("refuses a folder or a port that another process is using", async () => {
    const data = temporaryFolder();
    const { api, url } = await serve(["--data", data]);
    expect(await refusedStart(["--data", data])).toMatch(/Another Waybill process/);
    expect(await refusedStart(["--port", new URL(url).port])).toMatch(
      /something else is using that port/,
    );
    await api.newTenant();
  });

  it("refuses a wrong or lost master key, and starts again with the right one", async () => {
    const data = temporaryFolder();
    await (await serve(["--data", data])).end("SIGTERM");
    const wrongKey = { WAYBILL_MASTER_KEY: randomBytes(32).toString("base64") };
    expect(await refusedStart(["--data", data], wrongKey)).toMatch(/master key .* is not the one/);

    renameSync(join(data, "master.key"), join(data, "elsewhere"));
    expect(await refusedStart(["--data", data])).toMatch(/master key .* is missing/);
    renameSync(join(data, "elsewhere"), join(data, "master.key"));
    await (await serve(["--data", data])).api.newTenant();
  });

  it("refuses data of a newer release, or a file that is no database", async () => {
    const [newer, damaged] = [temporaryFolder(), temporaryFolder()];
    new BetterSqlite(join(newer, "waybill.db")).exec("PRAGMA user_version = 9999").close();
    writeFileSync(join(damaged, "waybill.db"), "not a database ".repeat(100));
    expect(await refusedStart(["--data", newer])).toMatch(/newer Waybill/);
    expect(await refusedStart(["--data", damaged])).toMatch(/not a database/);
  });

  it("stops cleanly: attempts in flight finish, and the rest stay pending with no attempt lost", async () => {
    const data = temporaryFolder();
    const first = await serve(["--data", data]);
    const receiver = await startReceiver(hang);
    const tenant = await first.api.newTenant();
    await tenant.addEndpoint({ url: receiver.url, retry_schedule: [], timeout_seconds: 60 });
    const published = await tenant.publishMany(100);
    await receiver.nth(16);

    const stopped = first.end("SIGTERM");
    await first.untilOutput(/stopping/);
    await eventually(() => expect(fetch(`${first.url}/readyz`)).rejects.toThrow());
    for (const { response } of receiver.requests) response.writeHead(204).end();
    expect(await stopped).toBe(0);
    expect(receiver.requests).toHaveLength(16);

    receiver.respond = () => 204;
    first.api.url = (await serve(["--data", data])).url;
    await tenant.untilNonePending();
    expect(receiver.requests.map(({ json }) => json.id).sort()).toEqual(published);
    expect(await tenant.deliveries()).toMatchObject(
      Array(100).fill({ status: "succeeded", attempt_count: 1 }),
    );
  });
});

describe("waybill demo", () => {
  it("shows each profile verified and a retry, and leaves nothing behind", async () => {
    const folder = temporaryFolder();
    const { code, stdout } = await runWaybill(["demo"], { TMPDIR: folder }, folder);
    expect(code).toBe(0);
    for (const profile of Object.keys(judges))
      expect(stdout).toMatch(new RegExp(`${profile} +signature verified`));
    expect(stdout).toMatch(/answered 503.*when retried/s);
    expect(readdirSync(folder)).toEqual([]);
  });
});
