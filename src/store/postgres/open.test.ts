import { describe, expect, test } from "vitest";
import { freePort } from "../../../test/support/daemon.js";
import { openTestPostgres } from "../../../test/support/databases.js";
import { createUser, freshDatabase, hasPostgres } from "../../../test/support/postgres.js";
import { query } from "../../../test/support/postgres-cluster.js";
import { addTenant } from "../../../test/support/rows.js";
import { SetupError } from "../../base/setup-error.js";
import { VERSION } from "../../base/version.js";
import { MIGRATIONS } from "../migrations.js";
import { openPostgres } from "./open.js";

async function refusal(url: string) {
  const error = await openPostgres(url).catch((error) => error);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).not.toContain("hunter2");
  return error.message;
}

describe.skipIf(!hasPostgres)("opening PostgreSQL", () => {
  test("nodes that start together migrate once, and only inside their schema", async () => {
    const url = await freshDatabase();
    await Promise.all(Array.from({ length: 6 }, () => openTestPostgres(url)));
    expect(await query(url, "SELECT FROM waybill.migrations")).toHaveLength(MIGRATIONS.length);
    const schemas = await query(url, "SELECT DISTINCT schemaname FROM pg_stat_user_tables");
    expect(schemas).toEqual([{ schemaname: "waybill" }]);
  });

  test("a user who may create no schema uses the one that an administrator made", async () => {
    const url = await freshDatabase();
    const user = await createUser(url);
    expect(await refusal(user.url)).toMatch(/permission denied.*CREATE SCHEMA waybill/);
    await query(url, `CREATE SCHEMA waybill AUTHORIZATION ${user.name}`);
    expect(await addTenant(await openTestPostgres(` ${user.url}\n`))).toMatchObject({ id: "acme" });
  });

  test("a newer schema is used until it asks for a newer release", async () => {
    const url = await freshDatabase();
    await openTestPostgres(url);
    await query(url, "INSERT INTO waybill.migrations VALUES (900, $1)", [VERSION]);
    await openTestPostgres(url);
    await query(url, "INSERT INTO waybill.migrations VALUES (901, '99.0.0')");
    expect(await refusal(url)).toContain(`needs Waybill 99.0.0 or later, and this is ${VERSION}`);
  });

  test("a wrong URL is explained, and its password is not shown", async () => {
    const url = await freshDatabase();
    const wrong = new URL((await createUser(url)).url);
    wrong.password = "hunter2";
    expect(await refusal(wrong.href)).toMatch(/password authentication failed.*Check the user/);
    wrong.port = String(await freePort());
    expect(await refusal(wrong.href)).toMatch(/ECONNREFUSED.*is running/);
    expect(await refusal(`${url}_missing`)).toMatch(/does not exist. Create that database/);
    for (const malformed of [
      "mysql://u:hunter2@127.0.0.1/d",
      "hunter2",
      "postgres://u:hunter2#@127.0.0.1/d",
    ]) {
      expect(await refusal(malformed)).toContain("must look like postgres://");
    }
  });

  test("an encoding that cannot hold all text is refused", async () => {
    const url = await freshDatabase("TEMPLATE template0 ENCODING 'LATIN1'");
    expect(await refusal(url)).toContain("encoding is LATIN1");
  });
});
