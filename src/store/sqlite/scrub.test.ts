import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { eventually } from "../../../test/support/api.js";
import { bytesIn, temporaryFolder } from "../../../test/support/folders.js";
import { eventRow } from "../../../test/support/rows.js";
import { eraseEvents } from "../erasure.js";
import { insertEvents } from "../events.js";
import { Connection } from "./connection.js";
import { DATABASE_FILE, openSqlite } from "./open.js";

it("finishes a scrub that a reader was in the way of, without being asked again", async () => {
  const folder = temporaryFolder();
  const database = openSqlite(folder);
  onTestFinished(() => database.close());
  const event = eventRow(1, { data: Buffer.from('{"text":"payload-text"}') });
  await database.commit([insertEvents([event])]);
  const reader = new Connection(join(folder, DATABASE_FILE), "reader").sqlite;
  reader.exec("BEGIN; SELECT count(*) FROM events");

  await database.commit(eraseEvents([event.id]));
  await database.scrub();
  expect(bytesIn(folder).includes("payload-text")).toBe(true);
  reader.close();
  await eventually(() => expect(bytesIn(folder).includes("payload-text")).toBe(false));
});
