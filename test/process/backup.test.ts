import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { type Api, eventually, type TenantApi } from "../support/api.js";
import { runWaybill, serve } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { serveNode } from "../support/nodes.js";
import { freshDatabase, hasPostgres } from "../support/postgres.js";
import { findPostgres, query } from "../support/postgres-cluster.js";
import { hang, startReceiver } from "../support/receiver.js";
import { sealedEndpoint, untilRotated } from "../support/rotation.js";
import { startService } from "../support/service.js";

const modeOf = (path: string) => statSync(path).mode & 0o777;

/** Gives the ids that were accepted before `work` began. Publishing goes on until it has ended. */
async function underLoad(tenant: TenantApi, work: () => Promise<unknown>) {
  const accepted = await tenant.publishMany(500);
  let isWorking = true;
  const publishers = Array.from({ length: 4 }, async () => {
    while (isWorking) accepted.push((await tenant.publish({ text: "x".repeat(1000) })).id);
  });
  await eventually(() => expect(accepted.length).toBeGreaterThan(550));
  const before = [...accepted];
  await work().finally(() => {
    isWorking = false;
  });
  await Promise.all(publishers);
  expect(accepted.length).toBeGreaterThan(before.length);
  return before;
}

/** Backs up while a receiver hangs, kills the server, and expects the copy to deliver it all. */
async function expectCopyToDeliver(
  original: Awaited<ReturnType<typeof serve>>,
  backUp: () => Promise<unknown>,
  startCopy: () => Promise<{ api: Api }>,
) {
  const receiver = await startReceiver(hang);
  const tenant = await original.api.newTenant();
  await tenant.addEndpoint({ url: receiver.url, retry_schedule: [1, 1, 1] });
  const before = await underLoad(tenant, backUp);
  await original.end("SIGKILL");

  const missing = new Set(before);
  receiver.respond = ({ headers }) => {
    missing.delete(headers["webhook-id"] as string);
    return 204;
  };
  const { api } = await startCopy();
  await receiver.until(() => missing.size === 0);
  const stored = (await api.all(`${tenant.path}/events?limit=100`)).map(({ id }) => id);
  expect(stored).toEqual(expect.arrayContaining(before));
}

async function smallBackup() {
  const service = await startService();
  const endpoint = await sealedEndpoint(service.api);
  const file = join(temporaryFolder(), "waybill.backup");
  expect((await runWaybill(["backup", file, "--data", service.config.data])).code).toBe(0);
  return { ...service, endpoint, file };
}

describe("waybill backup and restore", () => {
  it("hold every event accepted before a backup under load, and deliver what was pending", async () => {
    const [data, elsewhere] = [temporaryFolder(), temporaryFolder()];
    const [file, restored] = [join(elsewhere, "night's backup"), join(elsewhere, "new", "data")];
    await expectCopyToDeliver(
      await serve(["--data", data]),
      async () => {
        const { stdout } = await runWaybill(["backup", file, "--data", data]);
        expect(stdout).toMatch(/master key .* is not in the backup\. Keep a copy of .*master\.key/);
      },
      async () => {
        const { stdout } = await runWaybill(["restore", file, "--data", restored]);
        expect(stdout).toMatch(/master key .* is not in the backup.*master\.key.*not there yet/);
        expect([file, restored, join(restored, "waybill.db")].map(modeOf)).toEqual([
          0o600, 0o700, 0o600,
        ]);
        expect(readdirSync(elsewhere).sort()).toEqual(["new", "night's backup"]);
        const key = readFileSync(join(data, "master.key"), "utf8").trim();
        for (const form of [key, Buffer.from(key, "base64")]) {
          expect(readFileSync(file).includes(form)).toBe(false);
        }
        const keyless = await runWaybill(["serve", "--port", "0", "--data", restored]);
        expect(keyless.stderr).toMatch(/master key .* is missing/);
        return serve(["--data", restored], { WAYBILL_MASTER_KEY: key });
      },
    );
  });

  it("refuse a damaged file, and leave the folder as it was", async () => {
    const { file, config } = await smallBackup();
    const good = readFileSync(file);
    const flipped = Buffer.from(good);
    flipped[good.indexOf("127.0.0.1")] = 0x32;
    const empty = temporaryFolder();
    for (const [bytes, cause] of [
      [flipped, "is damaged"],
      [good.subarray(0, -1), "is cut short"],
      [good.subarray(0, 8192), "is cut short"],
      [Buffer.alloc(0), "is cut short"],
      [randomBytes(9000), "not a file that waybill backup wrote"],
    ] as const) {
      writeFileSync(file, bytes);
      const { code, stderr } = await runWaybill(["restore", file, "--data", join(empty, "new")]);
      expect([code, stderr]).toEqual([1, expect.stringContaining(cause)]);
    }
    for (const notAFile of [`${file}.missing`, config.data]) {
      const { stderr } = await runWaybill(["restore", notAFile, "--data", empty]);
      expect(stderr).toMatch(/^error: /);
    }
    expect(readdirSync(empty)).toEqual([]);
  });

  it("refuse a folder that holds data, but not one with only the master key", async () => {
    const { file, config, api, endpoint } = await smallBackup();
    const folder = temporaryFolder();
    writeFileSync(join(folder, "notes.txt"), "mine");
    for (const used of [config.data, folder]) {
      const before = readdirSync(used);
      const { code, stderr } = await runWaybill(["restore", file, "--data", used]);
      expect([code, stderr]).toEqual([1, expect.stringContaining("is not empty")]);
      expect(readdirSync(used)).toEqual(before);
    }

    // A backup needs the key of its own time, which a rotation has since retired.
    const { fingerprint } = await api.ok("GET", "/master-key");
    await api.ok("POST", "/master-key/rotate");
    await untilRotated(api);
    const retired = join(config.data, `master.key.retired-${fingerprint}`);
    await eventually(() => expect(existsSync(retired)).toBe(true));
    const data = join(folder, "data");
    mkdirSync(data);
    copyFileSync(retired, join(data, "master.key"));
    const { stdout } = await runWaybill(["restore", file, "--data", data]);
    expect(stdout).toMatch(new RegExp(`${fingerprint}.* is the right one`));
    await endpoint.expectDelivery((await startService({ data })).api);
  });

  it("replace an earlier backup and nothing else, and leave a stopped folder as it was", async () => {
    const { file, config, stop } = await smallBackup();
    await stop();
    const backUp = (to: string, from = config.data) => runWaybill(["backup", to, "--data", from]);
    const before = readdirSync(config.data);
    expect((await backUp(file)).code).toBe(0);
    writeFileSync(`${file}.txt`, "mine");
    const own = ["waybill.db", "waybill.db-wal", "master.key"].map((it) => join(config.data, it));
    for (const taken of [`${file}.txt`, config.data, ...own]) {
      expect((await backUp(taken)).stderr).toContain("is not a backup");
    }
    expect((await backUp(join(file, "..", "no", "file"))).stderr).toContain("There is no folder");
    expect((await backUp(file, temporaryFolder())).stderr).toContain("holds no Waybill data");
    expect(readdirSync(config.data)).toEqual(before);
    const onPostgres = await runWaybill(["backup", file], { WAYBILL_DATABASE_URL: "postgres://x" });
    expect(onPostgres.stderr).toContain("pg_dump");
  });
});

describe.skipIf(!hasPostgres)("the manual's pg_dump and pg_restore", () => {
  it("hold every event accepted before a dump under load, and the outbox still works", async () => {
    const manual = readFileSync("docs/backups.md", "utf8");
    const [from, to, cwd] = [await freshDatabase(), await freshDatabase(), temporaryFolder()];
    const env = { PATH: `${findPostgres()}:${process.env.PATH}` };
    const run = (program: string) => {
      const [line = "false"] = new RegExp(`^${program} .*`, "m").exec(manual) ?? [];
      const urls = { WAYBILL_DATABASE_URL: from, NEW_DATABASE_URL: to };
      return promisify(execFile)("sh", ["-c", line], { cwd, env: { ...env, ...urls } });
    };
    let copy: Api | undefined;
    await expectCopyToDeliver(
      await serveNode(from),
      () => run("pg_dump"),
      async () => {
        await run("pg_restore");
        const node = await serveNode(to);
        copy = node.api;
        return node;
      },
    );

    const tenant = await (copy as Api).newTenant("later");
    const [{ id }] = await query(to, "SELECT waybill.publish('later', 'a.b', '{}') AS id");
    await eventually(() => tenant.api.ok("GET", `${tenant.path}/events/${id}`));
    const [{ allowed }] = await query(
      to,
      `SELECT bool_or(has_function_privilege('public', oid, 'EXECUTE')) AS allowed
       FROM pg_proc WHERE pronamespace = 'waybill'::regnamespace`,
    );
    expect(allowed).toBe(false);
    await expect(run("pg_restore")).rejects.toThrow("already exists");
  });
});
