import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/base/clock.js";
import type { Config } from "../../src/config.js";
import { diagnose } from "../../src/doctor/doctor.js";
import { sql } from "../../src/store/sql.js";
import { runWaybill } from "../support/executable.js";
import { bytesIn, temporaryFolder } from "../support/folders.js";
import { serveOnLoopback } from "../support/loopback.js";
import { startNode } from "../support/nodes.js";
import { createUser, freshDatabase, hasPostgres, rowsAsText } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { sealedEndpoint } from "../support/rotation.js";
import { startService, startServiceOnManualClock } from "../support/service.js";
import { MAIL_FROM, startSmtp } from "../support/smtp.js";

/** One check's findings, as lines. */
async function report(check: string, config: Config, timeUrl?: string) {
  const findings = (await diagnose(config, timeUrl)).filter((it) => it.check === check);
  return findings.map(({ status, message, fix = "" }) => `${status} ${message} ${fix}`).join("\n");
}

async function stoppedInstallation() {
  const service = await startService();
  await sealedEndpoint(service.api);
  await service.stop();
  return service.config;
}

describe("waybill doctor", () => {
  it("passes a sound installation while it runs, and sends no mail", async () => {
    const { api, config } = await startService();
    await sealedEndpoint(api);
    const smtp = await startSmtp({ login: { user: "me", pass: "mail-password" } });
    const flags = ["--data", config.data, "--public-url", api.url, "--time-url", api.url];
    const { code, stdout } = await runWaybill(["doctor", ...flags], {
      WAYBILL_OPERATOR_KEY: api.key,
      WAYBILL_SMTP_URL: `smtp://me:mail-password@127.0.0.1:${smtp.port}`,
      WAYBILL_MAIL_FROM: MAIL_FROM,
    });
    expect(code).toBe(0);
    for (const check of ["database", "keys", "clock", "mail", "public URL"]) {
      expect(stdout).toMatch(new RegExp(`^ok +${check}: `, "m"));
    }
    expect(stdout).toMatch(/works only on this machine\.\n +Fix: Set --public-url/);
    expect([smtp.logins, smtp.tried]).toEqual([["me"], []]);
  });

  it("exits with 1 on a failure, and changes and makes nothing", async () => {
    const { data } = await stoppedInstallation();
    const before = [readdirSync(data), bytesIn(data).toString("hex")];
    const wrongKey = { WAYBILL_MASTER_KEY: randomBytes(32).toString("base64") };
    const { code, stdout } = await runWaybill(["doctor", "--data", data, "--json"], wrongKey);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).filter(({ status }) => status === "failed")).toEqual([
      { check: "keys", status: "failed", message: expect.stringContaining("is not the one") },
    ]);
    expect([readdirSync(data), bytesIn(data).toString("hex")]).toEqual(before);

    const empty = temporaryFolder();
    const missing = await runWaybill(["doctor", "--data", join(empty, "data")]);
    expect([missing.code, readdirSync(empty)]).toEqual([1, []]);
    expect(missing.stdout).toMatch(/^failed +database: .*holds no Waybill data.*\nskipped +keys/);
  });

  it("finds a key that others can read or is lost, and a damaged database", async () => {
    const config = await stoppedInstallation();
    const [key, file] = [join(config.data, "master.key"), join(config.data, "waybill.db")];
    chmodSync(key, 0o644);
    expect(await report("keys", config)).toMatch(/^warning Other users have access to .*chmod/m);
    rmSync(key);
    expect(await report("keys", config)).toMatch(/^failed The master key .* is missing. Put/);
    for (const start of [8192, 0]) {
      writeFileSync(file, readFileSync(file).fill(0xff, start, start + 8192));
      expect(await report("database", config)).toMatch(/^failed .* is damaged.*waybill restore/);
    }
  });

  it("finds secrets that do not open, and a clock that is wrong", async () => {
    const { api, clock, config, server, stop } = await startServiceOnManualClock();
    clock.advance(HOUR);
    const { id } = await sealedEndpoint(api);
    await server.services.database.commit([
      sql`UPDATE waybill.endpoints SET sealed = substr(sealed, 1, 60)`,
    ]);
    await stop();
    expect(await report("keys", config)).toMatch(
      new RegExp(`^failed .* do not open, such as ${id}`),
    );
    const site = await serveOnLoopback((_, response) => {
      response.setHeader("date", new Date(Date.now() + HOUR).toUTCString()).end();
    });
    expect(await report("clock", config, site)).toMatch(
      /^failed .* future.*\nfailed It is 3[56]\d\d s behind .* NTP/,
    );
  });

  it("finds a refused mail login, a server that is down, and a URL that leads elsewhere", async () => {
    const config = await stoppedInstallation();
    const smtp = await startSmtp({ login: { user: "me", pass: "right" } });
    const mail = smtp.settings("smtp://me:mistyped@");
    expect(await report("mail", { ...config, mail })).toMatch(
      /^failed [\d. port]+ refuses the login\. Correct the user and password in --smtp-url\.$/,
    );
    await smtp.down();
    expect(await report("mail", { ...config, mail })).toMatch(/^failed .*ECONNREFUSED/);
    const down = { ...config, publicUrl: `http://127.0.0.1:${smtp.port}` };
    expect(await report("public URL", down)).toMatch(
      /^failed .* cannot be reached.*Start the server/,
    );
    const publicUrl = await serveOnLoopback((_, response) => response.end("Welcome"));
    expect(await report("public URL", { ...config, publicUrl })).toMatch(
      /^failed .* not as Waybill/,
    );
  });

  it.skipIf(!hasPostgres)(
    "checks PostgreSQL, and neither makes nor changes its schema",
    async () => {
      const { config, api, stop } = await startNode(await freshDatabase());
      await sealedEndpoint(api);
      await stop();
      const before = await rowsAsText(config.databaseUrl as string);
      // The tests' shared cluster does not flush.
      expect(await report("database", config)).toMatch(
        /^ok PostgreSQL \d+ answers. \nfailed fsync is off[^\n]*$/,
      );
      expect(await report("keys", config)).toMatch(/^ok .* secrets \(1\)/);
      expect(await report("keys", { ...config, masterKey: undefined })).toMatch(
        /^failed .*WAYBILL_MASTER_KEY/,
      );
      expect(await report("clock", config)).toMatch(/^ok It agrees with PostgreSQL/);
      expect(await rowsAsText(config.databaseUrl as string)).toEqual(before);

      const databaseUrl = await freshDatabase();
      expect(await report("database", { ...config, databaseUrl })).toContain("not yet made");
      expect(
        await query(databaseUrl, "SELECT FROM pg_namespace WHERE nspname = 'waybill'"),
      ).toEqual([]);
      const { url } = await createUser(databaseUrl);
      expect(await report("database", { ...config, databaseUrl: url })).toContain("cannot write");
      const mistyped = { ...config, databaseUrl: url.replace("@", "x@") };
      expect(await report("database", mistyped)).toMatch(/^failed .*Check the user and password/);
    },
  );
});
