import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { eventually } from "../../../test/support/api.js";
import { bytesIn, temporaryFolder } from "../../../test/support/folders.js";
import { eventRow } from "../../../test/support/rows.js";
import { eraseEvents } from "../erasure.js";
import { insertEvents, readEvent } from "../events.js";
import { DATABASE_FILE, openSqlite } from "./open.js";

const MIB = 2 ** 20;

function openFolder() {
  const folder = temporaryFolder();
  const database = openSqlite(folder);
  onTestFinished(() => database.close());
  const sizeOf = (suffix: string) => statSync(join(folder, DATABASE_FILE + suffix)).size;
  async function addMebibytes(count: number) {
    const events = Array.from({ length: count }, (_, index) =>
      eventRow(1, { data: Buffer.alloc(MIB, index) }),
    );
    for (const event of events) await database.commit([insertEvents([event])]);
    return events;
  }
  return { folder, database, sizeOf, addMebibytes };
}

it("copies a long log into the database before any commit has to", async () => {
  const { sizeOf, addMebibytes } = openFolder();
  await addMebibytes(30);
  expect(sizeOf("")).toBeLessThan(MIB);
  await addMebibytes(15);
  await eventually(() => expect(sizeOf("")).toBeGreaterThan(35 * MIB));
});

it("keeps every commit that is made while the log is copied", async () => {
  const { database, addMebibytes } = openFolder();
  for (const { id, data } of await addMebibytes(150)) {
    expect((await readEvent(database, 1, id))?.data.equals(data)).toBe(true);
  }
});

it("a scrub that is asked for while the log is copied still leaves no trace", async () => {
  const { folder, database } = openFolder();
  const event = eventRow(1, { data: Buffer.from('{"text":"payload-text"}') });
  await database.commit([insertEvents([event])]);
  await database.scan({ text: "SELECT 1", values: [] });
  const large = eventRow(1, { data: Buffer.alloc(45 * MIB) });
  await database.commit([...eraseEvents([event.id]), insertEvents([large])]);
  await database.scrub();
  expect(bytesIn(folder).includes("payload-text")).toBe(false);
});
