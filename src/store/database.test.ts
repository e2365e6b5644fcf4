import fc from "fast-check";
import { expect, test } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { ids } from "../../test/support/rows.js";
import { type Bulk, Conflict, type Database, type Lookup, type Value } from "./database.js";
import { required, sql } from "./sql.js";

const KEY = { event_id: "uuid", variant: "integer" } as const;
const DATA = { data: "bytes" } as const;
const table = "waybill.event_variants";
const insert = (onMiss: Bulk["onMiss"], ...rows: Value[][]) => ({
  bulk: { action: "insert", table, match: KEY, set: DATA, onMiss } satisfies Bulk,
  rows,
});
const id = ids.next();
const row = (variant: number, text = "old") => [id, variant, Buffer.from(text)];

async function contents(database: Database) {
  const rows = await database.read<{ variant: number; data: Buffer }>(
    sql`SELECT variant, data FROM waybill.event_variants ORDER BY variant`,
  );
  return rows.map(({ variant, data }) => `${variant} ${data}`);
}

describeOnBoth("the database", (open) => {
  test("gives back any integer and any bytes, written in bulk or singly", async () => {
    const database = await open();
    const value = fc.tuple(fc.maxSafeInteger(), fc.uint8Array({ maxLength: 5000, size: "max" }));
    const property = fc.asyncProperty(value, async ([variant, data]) => {
      const [first, second] = [ids.next(), ids.next()];
      await database.commit([
        insert("conflict", [first, variant, data]),
        sql`INSERT INTO waybill.event_variants VALUES (${second}, ${variant}, ${data})`,
      ]);
      const query = sql`SELECT * FROM waybill.event_variants WHERE event_id >= ${first} ORDER BY 1`;
      const expected = [first, second].map((event_id) => ({
        event_id,
        variant,
        data: Buffer.from(data),
      }));
      expect(await database.read(query)).toEqual(expected);
      expect(await database.scan(query)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("keeps text as it is, and orders it by its bytes", async () => {
    const database = await open();
    const names = ["", "?", "B", "NULL", "_", "a", "a'\"\\{,}$1", "é", "請求書", "😀"];
    const set = { name: "text", value: "text" } as const;
    const bulk: Bulk = { action: "insert", table: "waybill.installation", set, onMiss: "conflict" };
    await database.commit([{ bulk, rows: names.toReversed().map((name) => [name, name]) }]);
    const rows = await database.read(
      sql`SELECT value, '?' AS mark FROM waybill.installation WHERE name >= ${""} ORDER BY name`,
    );
    expect(rows).toEqual(names.map((value) => ({ value, mark: "?" })));
  });

  test.for([2, 5, 32, 37, 70])(
    "inserts all of %i rows, or none if a key is taken",
    async (length) => {
      const database = await open();
      const rows = Array.from({ length }, (_, variant) => row(variant));
      for (const at of [1, length >> 1, length - 1]) {
        const step = insert("conflict", ...rows.with(at, row(0)));
        await expect(database.commit([step])).rejects.toThrow(Conflict);
      }
      expect(await contents(database)).toEqual([]);
      expect(await database.commit([insert("conflict", ...rows)])).toMatchObject([
        { count: length },
      ]);
      expect(await contents(database)).toEqual(rows.map((_, variant) => `${variant} old`));
    },
  );

  test("gives counts and sums as numbers", async () => {
    const database = await open();
    await database.commit([insert("conflict", row(2 ** 40), row(2))]);
    const query = sql`SELECT count(*) AS n, sum(variant) AS total FROM waybill.event_variants`;
    expect(await database.read(query)).toEqual([{ n: 2, total: 2 ** 40 + 2 }]);
  });

  test("an insert of a taken key undoes the commit, or is passed over", async () => {
    const database = await open();
    await database.commit([insert("conflict", row(1))]);
    for (const repeat of [row(1), row(2)]) {
      const steps = [insert("conflict", row(3)), insert("conflict", row(2), repeat)];
      await expect(database.commit(steps)).rejects.toThrow(Conflict);
    }
    const [result] = await database.commit([
      insert("ignore", row(1, "new"), row(4), row(4, "new")),
    ]);
    expect(result?.count).toBe(1);
    expect(await contents(database)).toEqual(["1 old", "4 old"]);
  });

  test.for([
    ["update", ["1 new", "2 old", "3 new"]],
    ["delete", ["2 old"]],
    ["check", ["1 old", "2 old", "3 old"]],
  ] as const)("a bulk %s reports, ignores or conflicts on a miss", async ([action, after]) => {
    const database = await open();
    const step = (onMiss: Bulk["onMiss"], ...variants: number[]) => ({
      bulk: { action, table, match: KEY, onMiss, ...(action === "update" && { set: DATA }) },
      rows: variants.map((variant) => row(variant, "new").slice(0, action === "update" ? 3 : 2)),
    });
    await database.commit([insert("conflict", row(1), row(2), row(3))]);
    await expect(database.commit([step("conflict", 2, 9)])).rejects.toThrow(Conflict);
    expect(
      await database.commit([step("report", 8, 1, 9), step("ignore", 7), step("conflict", 3)]),
    ).toEqual([
      { count: 1, rows: [], missed: [0, 2] },
      { count: 0, rows: [], missed: [] },
      { count: 1, rows: [], missed: [] },
    ]);
    expect(await contents(database)).toEqual(after);
  });

  test("a row that matches twice does not make up for one that misses", async () => {
    const database = await open();
    await database.commit([insert("conflict", row(1), row(2))]);
    const bulk: Bulk = { action: "delete", table, match: { event_id: "uuid" }, onMiss: "conflict" };
    await expect(database.commit([{ bulk, rows: [[id], [ids.next()]] }])).rejects.toThrow(Conflict);
  });

  test("each step sees those before it, and has its own result", async () => {
    const database = await open();
    const results = await database.commit([
      insert("conflict"),
      insert("conflict", row(1), row(2)),
      required(sql`UPDATE waybill.event_variants SET variant = variant + ${10}`),
      required(sql`DELETE FROM waybill.event_variants WHERE variant = ${11} RETURNING variant`),
      required(sql`SELECT variant FROM waybill.event_variants`),
    ]);
    expect(results.map(({ count, rows }) => [count, rows])).toEqual([
      [0, []],
      [2, []],
      [2, []],
      [1, [{ variant: 11 }]],
      [1, [{ variant: 12 }]],
    ]);
    expect(await database.commit([])).toEqual([]);
  });

  test.for(["SELECT 1 FROM", "DELETE FROM"])(
    "a required %s that finds nothing conflicts",
    async (verb) => {
      const database = await open();
      const nothing = required({ text: `${verb} ${table} WHERE variant = ?`, values: [9] });
      await expect(database.commit([insert("conflict", row(1)), nothing])).rejects.toThrow(
        Conflict,
      );
      expect(await contents(database)).toEqual([]);
    },
  );

  test("a faulty commit is no conflict, and fails no other", async () => {
    const database = await open();
    const [faulty, sound] = await Promise.allSettled([
      database.commit([insert("conflict", row(1), [id, 2, null])]),
      database.commit([insert("conflict", row(3))]),
    ]);
    expect(faulty.status === "rejected" && faulty.reason.constructor).toBe(Error);
    expect(sound.status).toBe("fulfilled");
    expect(await contents(database)).toEqual(["3 old"]);
  });

  test("of commits that race from one read, one wins", async () => {
    const database = await open();
    await database.commit([insert("conflict", row(1))]);
    const move = (to: number) =>
      required(sql`UPDATE waybill.event_variants SET variant = ${to} WHERE variant = 1`);
    const outcomes = await Promise.allSettled(
      [2, 3, 4, 5, 6].map((to) => database.commit([move(to)])),
    );
    const lost = outcomes.flatMap((it) => (it.status === "rejected" ? [it.reason] : []));
    expect(lost).toEqual(Array(4).fill(expect.any(Conflict)));
  });

  test("a lookup gives each argument set's rows, in order", async () => {
    const database = await open();
    await database.commit([insert("conflict", row(1), row(2), row(3))]);
    const lookup: Lookup<"id" | "count"> = {
      arguments: { id: "uuid", count: "integer" },
      text: `SELECT variant FROM ${table} WHERE event_id = @id ORDER BY variant DESC LIMIT @count`,
    };
    const sets = [
      { id, count: 2 },
      { id: ids.next(), count: 2 },
      { id, count: 3 },
    ];
    const rows = await database.readEach<{ variant: number }, "id" | "count">(lookup, sets);
    expect(rows.map(({ variant }) => variant)).toEqual([3, 2, 3, 2, 1]);
    expect(await database.readEach(lookup, [])).toEqual([]);
  });
});
