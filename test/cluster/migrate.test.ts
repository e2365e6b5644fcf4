import { hash, randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import BetterSqlite from "better-sqlite3";
import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { TenantApi } from "../support/api.js";
import { openTestPostgres } from "../support/databases.js";
import { EXECUTABLE, runWaybill, serve, startProgram } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { startNode } from "../support/nodes.js";
import { MIB, pdfOf } from "../support/platform.js";
import { freshDatabase, hasPostgres, openSession } from "../support/postgres.js";
import { query } from "../support/postgres-cluster.js";
import { hang, startReceiver } from "../support/receiver.js";

/** SQLite's shared-memory file is scratch space, which any reader rebuilds. */
function digests(folder: string) {
  const digest = (name: string) =>
    name.endsWith("-shm") || hash("sha256", readFileSync(join(folder, name)));
  return readdirSync(folder).map((name) => [name, digest(name)]);
}

const PDF = pdfOf(randomBytes(10 * MIB));
const DOCUMENT = "/tenants/acme/documents/a";

async function installation() {
  const folder = temporaryFolder();
  const server = await serve(["--data", folder]);
  const receiver = await startReceiver();
  const tenant = await server.api.newTenant("acme");
  await server.api.ok("PUT", DOCUMENT, { status: "captured" });
  await server.api.ok("PUT", `${DOCUMENT}/pdf`, PDF, { "content-type": "application/pdf" });
  const endpoint = await tenant.addEndpoint({ url: receiver.url, timeout_seconds: 60 });
  await tenant.publishMany(30, (index) => ({ index, text: "\0\ud83d請" }));
  await tenant.untilNonePending();
  const url = await freshDatabase();
  return {
    folder,
    server,
    receiver,
    tenant,
    endpoint,
    url,
    args: ["migrate", "--from", folder, "--to", url],
  };
}

async function expectSameRows(folder: string, url: string) {
  const [sqlite, postgres] = [
    new BetterSqlite(join(folder, "waybill.db")),
    await openTestPostgres(url),
  ];
  const tables = sqlite
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    .pluck()
    .all();
  const inOrder = (rows: unknown[]) =>
    rows
      .map((row) =>
        Object.values(row as object).map((value) =>
          Buffer.isBuffer(value) ? hash("sha256", value) : value,
        ),
      )
      .map((values) => JSON.stringify(values))
      .sort();
  for (const table of tables) {
    const text = `SELECT * FROM ${table} ${table === "installation" ? "WHERE name <> 'moved_from'" : ""}`;
    const moved = await postgres.scan({ text: text.replace("FROM ", "FROM waybill."), values: [] });
    expect(inOrder(moved), `${table}`).toEqual(inOrder(sqlite.prepare(text).all()));
  }
  sqlite.close();
}

describe.skipIf(!hasPostgres)("waybill migrate", () => {
  it("moves a killed server's keys, secrets, history, PDFs and pending work", async () => {
    const { folder, server, receiver, tenant, endpoint, url, args } = await installation();
    const reader = await tenant.newKey("reader");
    const history = await tenant.deliveries();
    receiver.respond = hang;
    const event = await tenant.publish();
    await receiver.nth(31);
    await server.end("SIGKILL");

    const before = digests(folder);
    const { code, stdout } = await runWaybill(args);
    expect([code, digests(folder)]).toEqual([0, before]);
    expect(stdout).toContain("finished: 30 of 30 rows");

    receiver.respond = () => 204;
    const masterKey = Buffer.from(readFileSync(join(folder, "master.key"), "utf8"), "base64");
    const { api } = await startNode(url, { masterKey });
    const { body, headers } = await receiver.nth(32);
    expect(headers["webhook-id"]).toBe(event.id);
    expect(() => new Webhook(endpoint.secret).verify(body, headers as never)).not.toThrow();
    const moved = new TenantApi(api.as(reader.key), "acme");
    expect((await moved.deliveries()).slice(1)).toEqual(history);
    expect((await api.call("GET", `${DOCUMENT}.pdf`)).bytes.equals(PDF)).toBe(true);
    await (await api.newTenant()).addEndpoint({ url: receiver.url });
  });

  it("leaves nothing when it is interrupted, and can be run again and again", async () => {
    const { folder, server, url, args } = await installation();
    await server.end("SIGTERM");
    const before = digests(folder);
    await openTestPostgres(url);
    const obstacle = await openSession(url);
    await obstacle.query("BEGIN; LOCK waybill.finished IN SHARE MODE");
    const first = startProgram(process.execPath, [EXECUTABLE, ...args]);
    await first.untilOutput(/^events: (\d+) of \1 rows/m);
    await first.end("SIGKILL");
    await obstacle.query("ROLLBACK");
    expect(await query(url, "SELECT FROM waybill.events")).toEqual([]);

    expect((await runWaybill(args)).stdout).toContain("every table's count matches");
    expect(await runWaybill(args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("already"),
    });
    expect(digests(folder)).toEqual(before);
    await expectSameRows(folder, url);
  });

  it("refuses an installation that was stopped in a rotation of its master key", async () => {
    const { server, folder, args } = await installation();
    await server.end("SIGTERM");
    new BetterSqlite(join(folder, "waybill.db"))
      .exec("INSERT INTO installation VALUES ('retiring_master_key', 'old')")
      .close();
    const stderr = expect.stringContaining("A rotation of the master key is under way");
    expect(await runWaybill(args)).toEqual({ code: 1, stdout: "", stderr });
  });

  it("refuses a running server, another master key, a used database and an empty folder", async () => {
    const { server, url, args } = await installation();
    const refusal = (text: string) => ({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(text),
    });
    expect(await runWaybill(args)).toEqual(refusal("Stop it first"));
    await server.end("SIGTERM");
    const otherKey = { WAYBILL_MASTER_KEY: randomBytes(32).toString("base64") };
    expect(await runWaybill(args, otherKey)).toEqual(refusal("is not the one that seals"));
    await (await startNode(url)).api.newTenant();
    expect(await runWaybill(args)).toEqual(refusal("is not empty"));
    expect(await runWaybill(args.with(2, temporaryFolder()))).toEqual(
      refusal("holds no Waybill data"),
    );
  });
});
