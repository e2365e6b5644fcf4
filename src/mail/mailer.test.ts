import { expect, it, onTestFinished } from "vitest";
import { eventually } from "../../test/support/api.js";
import { describeOnBoth } from "../../test/support/databases.js";
import { ManualClock } from "../../test/support/manual-clock.js";
import { startSmtp } from "../../test/support/smtp.js";
import { Ids } from "../base/ids.js";
import { createLog } from "../base/log.js";
import { claimMail, postponeMail } from "../store/mail.js";
import { sql } from "../store/sql.js";
import { insertTenant, markTenantErased } from "../store/tenants.js";
import {
  CLAIM_MS,
  GIVE_UP_MS,
  LONGEST_WAIT_MS,
  Mailer,
  SEND_LIMIT_MS,
  SHORTEST_WAIT_MS,
  STOP_GRACE_MS,
} from "./mailer.js";
import { Smtp } from "./smtp.js";

const [A, B, C] = ["a@example.com", "b@example.com", "c@example.com"];

describeOnBoth("the mail queue", (open) => {
  async function setUp() {
    const database = await open();
    const server = await startSmtp();
    const clock = new ManualClock();
    const ids = new Ids(clock);
    const lines: { msg: string }[] = [];
    const log = createLog("info", { write: (line) => void lines.push(JSON.parse(line)) });
    await database.commit([insertTenant("acme", "{}", 0), insertTenant("other", "{}", 0)]);

    function newNode() {
      const node = new Mailer({ database, clock, ids, log, smtp: new Smtp(server.settings()) });
      onTestFinished(() => node.stop());
      return node;
    }
    const mailer = newNode();
    return {
      database,
      server,
      clock,
      lines,
      mailer,
      newNode,
      queue: (recipients: string[], tenantRef = 1) =>
        database.commit(mailer.queue(tenantRef, { recipients, subject: "Hello", text: "Text\n" })),
      /** How long from now each queued message is due, once this many tries have been recorded. */
      async waitsAfter(tries: number) {
        await eventually(() => expect(lines).toHaveLength(tries));
        const rows = await database.read<{ due_at: number }>(sql`SELECT due_at FROM waybill.mail`);
        return rows.map(({ due_at }) => due_at - clock.now());
      },
    };
  }

  it("doubles its wait up to a limit, and gives up in the end", async () => {
    const { server, clock, mailer, queue, waitsAfter, lines } = await setUp();
    server.judge = () => "451 4.3.0 Later";
    await queue([A]);
    mailer.wake();
    for (const [index, factor] of [1, 1, 2, 4].entries()) {
      expect(await waitsAfter(index + 1)).toEqual([factor * SHORTEST_WAIT_MS]);
      clock.advance(factor === 4 ? GIVE_UP_MS / 2 : factor * SHORTEST_WAIT_MS);
    }
    expect(await waitsAfter(5)).toEqual([LONGEST_WAIT_MS]);
    clock.advance(GIVE_UP_MS / 2);
    expect(await waitsAfter(6)).toEqual([]);
    expect(lines.at(-1)).toMatchObject({ msg: "mail was given up", reply: 451 });
  });

  it("drops an unknown mailbox, retries a refusal to relay, and mails the rest once", async () => {
    const { server, clock, mailer, queue, waitsAfter, lines } = await setUp();
    const verdicts = { [A]: `550 5.1.1 ${A} is unknown`, [B]: "554 5.7.1 Relaying denied" };
    server.judge = (address) => verdicts[address];
    await queue([A, B, C]);
    mailer.wake();
    expect(await waitsAfter(3)).toEqual([SHORTEST_WAIT_MS]);
    server.judge = () => undefined;
    clock.advance(SHORTEST_WAIT_MS);

    expect(await waitsAfter(4)).toEqual([]);
    expect(server.mail.map(({ to }) => to)).toEqual([[C], [B]]);
    expect(JSON.stringify(lines)).not.toContain("@example.com");
  });

  it("sends later mail while one send hangs, and cuts that off in time", async () => {
    const { server, clock, mailer, queue, waitsAfter } = await setUp();
    server.judge = (address) => (address === A ? "hang" : undefined);
    await queue([A]);
    mailer.wake();
    await server.until(() => server.tried.length === 1);
    await queue([B]);
    mailer.wake();
    expect(await waitsAfter(1)).toEqual([CLAIM_MS]);

    clock.advance(SEND_LIMIT_MS);
    expect(await waitsAfter(2)).toEqual([SEND_LIMIT_MS]);
    expect(server.mail.map(({ to }) => to)).toEqual([[B]]);
  });

  it("stops soon though the server hangs, and the next node sends at once", async () => {
    const { server, clock, mailer, queue, newNode } = await setUp();
    server.judge = () => "hang";
    await queue([A]);
    mailer.wake();
    await server.until(() => server.tried.length === 1);
    const stopped = mailer.stop();
    clock.advance(STOP_GRACE_MS);
    await stopped;

    server.judge = () => undefined;
    newNode().wake();
    expect(await server.received(1)).toMatchObject([{ to: [A] }]);
  });

  it("sends each message once when three nodes compete", async () => {
    const { server, queue, newNode, waitsAfter } = await setUp();
    const recipients = Array.from({ length: 30 }, (_, index) => `user${index}@example.com`);
    await queue(recipients);
    for (const node of [newNode(), newNode(), newNode()]) node.wake();

    expect(await waitsAfter(30)).toEqual([]);
    expect(server.tried.toSorted()).toEqual(recipients.toSorted());
  });

  it("frees a dead node's claim when it runs out, and ignores that node afterwards", async () => {
    const { database, clock, queue } = await setUp();
    const claim = () => claimMail(database, { now: clock.now(), until: clock.now() + CLAIM_MS }, 9);
    await queue([A]);
    const [first] = await claim();
    clock.advance(CLAIM_MS - 1);
    expect(await claim()).toEqual([]);
    clock.advance(1);
    expect(await claim()).toMatchObject([{ id: first.id, claims: 2 }]);

    await database.commit([postponeMail(first, 0)]);
    expect(await claim()).toEqual([]);
  });

  it("sends nothing for a tenant from the moment that it is marked as erased", async () => {
    const { database, server, mailer, queue, waitsAfter } = await setUp();
    await queue([A], 1);
    await queue([B], 2);
    await database.commit([markTenantErased(1, 0)]);
    mailer.wake();

    expect(await waitsAfter(1)).toEqual([0]);
    expect(server.tried).toEqual([B]);
  });
});
