import { spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import Database from "better-sqlite3";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "../../../test/support/folders.js";
import { ManualClock } from "../../../test/support/manual-clock.js";
import { freshDatabase, hasPostgres } from "../../../test/support/postgres.js";
import { fetchHandler, type InboxOptions, openInbox, signedFixture } from "../index.js";
import { thisOwner } from "./owner.js";

/** Each gives a way to connect to one new database. */
const DATABASES = {
  async SQLite() {
    const folder = temporaryFolder();
    return async () => {
      const database = new Database(join(folder, "app.db")).defaultSafeIntegers();
      database.pragma("journal_mode = WAL");
      onTestFinished(() => void database.close());
      return { database, run: async (sql: string) => database.exec(sql) };
    };
  },
  async PostgreSQL() {
    const url = await freshDatabase();
    return async () => {
      const database = new pg.Client(url);
      await database.connect();
      onTestFinished(() => database.end());
      return { database, run: (sql: string) => database.query(sql) };
    };
  },
};

const event = (id: string) => ({ id, type: "a.b" });
const BODY = String.raw`{"n":1152921506151679042,"s":"\u0000\ud83d 請求書"}`;

/** A `handle` that does not finish until it is told to. */
function heldHandle() {
  const signals = new EventEmitter();
  const handle = vi.fn(async (_event, attempt) => {
    signals.emit("started", attempt);
    await once(signals, "end");
  });
  return { handle, signals, started: once(signals, "started") };
}

describe.for(Object.entries(DATABASES))("on %s", ([name, create]) => {
  const it = test.skipIf(name === "PostgreSQL" && !hasPostgres);

  async function setUp() {
    const connect = await create();
    const clock = new ManualClock();
    async function open(changes: Partial<InboxOptions<string>> = {}) {
      const { database, run } = await connect();
      const options = {
        database,
        endpoint: "a",
        handle: vi.fn(),
        onError: vi.fn(),
        clock,
        ...changes,
      };
      const inbox = await openInbox(options);
      onTestFinished(inbox.close);
      return { ...options, inbox, run };
    }
    return { open, clock };
  }

  it("runs each event once for each endpoint, with its exact body", async () => {
    const { open } = await setUp();
    const [a, b] = await Promise.all([open(), open({ endpoint: "b" })]);
    await Promise.all(
      [a, a, a, b].map(({ inbox }) => inbox.accept({ ...event("1"), unverified: ["id"] }, BODY)),
    );
    await Promise.all([a.inbox.idle(), b.inbox.idle()]);
    await a.inbox.accept(event("1"), BODY);
    await a.inbox.idle();
    for (const { handle } of [a, b]) {
      expect(handle).toHaveBeenCalledExactlyOnceWith(
        { ...event("1"), unverified: ["id"], payload: JSON.parse(BODY) },
        expect.objectContaining({ number: 1, body: Buffer.from(BODY) }),
      );
    }
  });

  it("answers 204 only for an event that is committed", async () => {
    const { inbox, run, handle } = await (await setUp()).open();
    await inbox.idle();
    const sender = { profile: "plainterms", secret: "a secret of some length" };
    const receive = fetchHandler({ ...sender, onEvent: inbox.accept, onError() {} });
    const fixture = signedFixture(sender);
    const send = async () =>
      (await receive(new Request("https://receiver.example", fixture))).status;
    await run("BEGIN");
    expect(await send()).toBe(500);
    await run("ROLLBACK");
    await run("ALTER TABLE waybill_inbox RENAME TO away");
    expect(await send()).toBe(500);
    await run("ALTER TABLE away RENAME TO waybill_inbox");
    expect(await send()).toBe(204);
    await inbox.idle();
    expect(handle).toHaveBeenCalledOnce();
  });

  it("retries on its schedule across a restart, then keeps the event as failed", async () => {
    const { open, clock } = await setUp();
    const handle = vi.fn().mockRejectedValue(new Error("no\0pe"));
    const options = { handle, retrySchedule: [60, 40 * 86_400] };
    const receivedAt = new Date(clock.now());
    const first = await open(options);
    await first.inbox.accept(event("1"), BODY);
    await first.inbox.idle();
    await first.inbox.close();

    const { inbox, onError } = await open(options);
    const attempts = [];
    for (const ms of [59_999, 1, 40 * 86_400_000 - 1, 1, 1e10]) {
      clock.advance(ms);
      await inbox.idle();
      attempts.push(handle.mock.lastCall?.[1].number);
    }
    expect(attempts).toEqual([1, 2, 2, 3, 3]);
    expect(onError).toHaveBeenCalledTimes(2);
    expect(await inbox.failed()).toEqual([
      { ...event("1"), attempts: 3, error: "Error: no\ufffdpe", receivedAt },
    ]);
  });

  it("starts a failed event again on retry or redelivery, and holds up no other", async () => {
    const handled: string[] = [];
    let broken = true;
    const { inbox } = await (await setUp()).open({
      retrySchedule: [],
      handle({ id }) {
        if (broken && id !== "good") throw new Error("broken");
        handled.push(id);
      },
    });
    for (const id of ["1", "2", "3", "good"]) await inbox.accept(event(id), BODY);
    await inbox.idle();
    broken = false;
    expect([await inbox.retry("2"), await inbox.retry("good")]).toEqual([1, 0]);
    await inbox.idle();
    await inbox.accept(event("3"), BODY);
    await inbox.idle();
    expect(await inbox.retry()).toBe(1);
    await inbox.idle();
    expect(handled).toEqual(["good", "2", "3", "1"]);
  });

  it("takes over from a process that went silent, which then cannot change the result", async () => {
    const { open, clock } = await setUp();
    const { handle, signals, started } = heldHandle();
    const silent = await open({ handle, clock: new ManualClock(clock.now()), retrySchedule: [] });
    await silent.inbox.accept(event("1"), BODY);
    await started;
    const next = await open();
    await next.inbox.idle();
    expect(next.handle).not.toHaveBeenCalled();
    clock.advance(10_000);
    await next.inbox.idle();
    signals.emit("error", new Error("late"));
    await silent.inbox.idle();
    expect(next.handle).toHaveBeenCalledExactlyOnceWith(
      expect.anything(),
      expect.objectContaining({ number: 1 }),
    );
    expect(await next.inbox.failed()).toEqual([]);
  });

  it("resumes at once after a process of this machine has ended, but not twice in a row", async () => {
    const { open, clock } = await setUp();
    const { pid } = spawnSync(process.execPath, ["--version"]);
    const { handle, signals, started } = heldHandle();
    const first = await open({ handle });
    await first.inbox.accept(event("1"), BODY);
    await started;
    const passTo = (owner: string) =>
      first.run(`UPDATE waybill_inbox SET owner = '${owner}' WHERE owner IS NOT NULL`);
    const endedHere = String(thisOwner()).replace(/^\d+/, `${pid}`);
    const expectNoTakeover = async () => {
      const next = await open({ clock: new ManualClock(clock.now()) });
      await next.inbox.idle();
      await next.inbox.close();
      expect(next.handle).not.toHaveBeenCalled();
    };

    await passTo(`${pid} another-machine`);
    await expectNoTakeover();
    await passTo(endedHere);
    await Promise.all([once(signals, "started"), open({ handle })]);
    await passTo(endedHere);
    await expectNoTakeover();
    signals.emit("end");
  });

  it("keeps a long attempt to itself, and close waits for it", async () => {
    const { open, clock } = await setUp();
    const { handle, signals, started } = heldHandle();
    const slow = await open({ handle });
    await slow.inbox.accept(event("1"), BODY);
    await started;
    const closed = vi.fn();
    const closing = slow.inbox.close().then(closed);
    const other = await open();
    for (let beat = 0; beat < 10; beat += 1) {
      clock.advance(3000);
      await slow.run("SELECT 1");
      await other.inbox.idle();
    }
    expect(closed).not.toHaveBeenCalled();
    signals.emit("end");
    await closing;
    clock.advance(60_000);
    await other.inbox.idle();
    expect(other.handle).not.toHaveBeenCalled();
  });

  it("gives up on an attempt that hangs", async () => {
    const { open, clock } = await setUp();
    const { handle, started } = heldHandle();
    const { inbox } = await open({ handle, timeoutSeconds: 5, retrySchedule: [] });
    await inbox.accept(event("1"), BODY);
    const [{ signal }] = await started;
    clock.advance(5000);
    await inbox.idle();
    expect(signal.aborted).toBe(true);
    expect(await inbox.failed()).toMatchObject([{ error: expect.stringContaining("over 5 s") }]);
  });

  it("shares events among processes without running one twice", async () => {
    const { open } = await setUp();
    const handled: string[] = [];
    const nodes = await Promise.all(
      [1, 2, 3].map(() => open({ concurrency: 3, handle: ({ id }) => handled.push(id) })),
    );
    const ids = Array.from({ length: 40 }, (_, index) => `${index}`);
    await Promise.all(nodes.flatMap(({ inbox }) => ids.map((id) => inbox.accept(event(id), BODY))));
    await Promise.all(nodes.map(({ inbox }) => inbox.idle()));
    expect(handled.sort()).toEqual(ids.sort());
    for (const { onError } of nodes) expect(onError).not.toHaveBeenCalled();
  });

  it("goes on by itself after the database was away", async () => {
    const { open, clock } = await setUp();
    const signals = new EventEmitter();
    const stopped = await open();
    await stopped.inbox.close();
    const { inbox, run, onError } = await open({ handle: () => signals.emit("handled") });
    await run("ALTER TABLE waybill_inbox RENAME TO away");
    await inbox.idle();
    expect(onError).toHaveBeenCalled();
    await run("ALTER TABLE away RENAME TO waybill_inbox");
    await stopped.inbox.accept(event("1"), BODY);
    clock.advance(1000);
    await once(signals, "handled");
  });

  it("forgets only handled events", async () => {
    const { open, clock } = await setUp();
    const handle = vi.fn(({ id }) => id === "bad" && Promise.reject(new Error("bad")));
    const { inbox } = await open({ handle });
    for (const id of ["good", "bad"]) await inbox.accept(event(id), BODY);
    await inbox.idle();
    expect(await inbox.forget(new Date(clock.now()))).toBe(0);
    expect(await inbox.forget(new Date(clock.now() + 1))).toBe(1);
  });
});

test.skipIf(!hasPostgres)("works on a pg Pool", async () => {
  const database = new pg.Pool({ connectionString: await freshDatabase() });
  // The pool's end does not wait for its sockets, which dropping the database then closes.
  database.on("error", () => {});
  const handle = vi.fn();
  const inbox = await openInbox({ database, endpoint: "a", handle, concurrency: 4 });
  await Promise.all(["1", "2", "1", "2", "3"].map((id) => inbox.accept(event(id), BODY)));
  await inbox.idle();
  await inbox.close();
  await database.end();
  expect(handle).toHaveBeenCalledTimes(3);
});

test("SQLite flushes the event whatever its owner's setting, and gets the setting back", async () => {
  const statements: string[] = [];
  const database = new Database(":memory:", { verbose: (sql) => statements.push(String(sql)) });
  database.pragma("synchronous = OFF");
  const inbox = await openInbox({ database, endpoint: "a", handle() {} });
  await inbox.accept(event("1"), BODY);
  await inbox.close();
  expect(statements[statements.findIndex((sql) => sql.startsWith("INSERT")) - 1]).toBe(
    "PRAGMA synchronous = 2",
  );
  expect(database.pragma("synchronous", { simple: true })).toBe(0);
});

test.each([
  { database: "postgres://localhost" },
  { endpoint: "" },
  { handle: undefined },
  { concurrency: 0 },
  { retrySchedule: [-1] },
  { timeoutSeconds: Number.POSITIVE_INFINITY },
])("%j is refused by name", async (changes) => {
  const options = { database: new Database(":memory:"), endpoint: "a", handle() {}, ...changes };
  await expect(openInbox(options)).rejects.toThrow(Object.keys(changes)[0]);
});
