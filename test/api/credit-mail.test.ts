import { afterAll, describe, expect, it } from "vitest";
import { MINUTE } from "../../src/base/clock.js";
import { type Api, eventually } from "../support/api.js";
import { TestAuthority } from "../support/certificates.js";
import { runWaybill, serve } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";
import { ManualClock } from "../support/manual-clock.js";
import { startService } from "../support/service.js";
import { MAIL_FROM, startSmtp } from "../support/smtp.js";

const [ANN, BOB, OWNER] = ["ann@example.com", "bob@example.com", "owner@example.com"];
const LOGIN = { user: "waybill", pass: "hunter2/#" };
const USER_INFO = `waybill:${encodeURIComponent(LOGIN.pass)}@`;

const authority = new TestAuthority();
afterAll(() => authority.remove());

async function spend(api: Api, consumed: number, settings = {}, details = {}) {
  await api.ok("PUT", "/tenants/acme", { name: "Acme Ltd", ...details });
  await api.ok("PUT", "/tenants/acme/credit-settings", { recipients: [ANN], ...settings });
  await api.ok("PUT", "/tenants/acme/credits", { cycle_id: "march", granted: 2000, consumed });
}

/** The log's lines with this message, once there are this many. */
function logged({ logLines }: { logLines: string[] }, message: string, count = 1) {
  return eventually(() => {
    const lines = logLines.map((line) => JSON.parse(line)).filter(({ msg }) => msg === message);
    expect(lines).toHaveLength(count);
    return lines;
  });
}

describe("credit mail", () => {
  it("warns the recipients at once, and tells the contact too of exhaustion", async () => {
    const smtp = await startSmtp();
    const service = await startService({ mail: smtp.settings(), clock: new ManualClock() });
    await spend(service.api, 1200, {}, { contact_email: OWNER });
    const [warning] = await smtp.received(1);
    expect(warning).toMatchObject({
      from: "notices@example.com",
      to: [ANN],
      headers: { from: MAIL_FROM, to: ANN, subject: "Acme Ltd has used 50% of its credits" },
    });
    expect(warning.text).toContain("Cycle: march\nGranted: 2,000\nConsumed: 1,200\nRemaining: 800");

    await spend(service.api, 2000, { recipients: [ANN, BOB], warning_emails: false });
    await logged(service, "mail was sent", 4);
    await service.stop();
    const later = smtp.mail.slice(1).map(({ to, headers }) => `${to}: ${headers.subject}`);
    expect(later.sort()).toEqual(
      [ANN, BOB, OWNER].map((to) => `${to}: Acme Ltd has run out of credits`),
    );
  });

  it.each([
    ["Müller 株式会社 <b>", "Müller 株式会社 <b>"],
    ["Acme\r\nBcc: eve@example.com\r\n\r\n.\r\n\0Hi", "Acme Bcc: eve@example.com . Hi"],
    ["=?UTF-8?B?RXZl?=", "=?UTF-8?B?RXZl?="],
    [" ", "acme"],
  ])("keeps the name %j as text", async (name, shown) => {
    const smtp = await startSmtp();
    const { api } = await startService({ mail: smtp.settings() });
    await spend(api, 1000, {}, { name });
    const [{ to, headers, text }] = await smtp.received(1);
    expect(to).toEqual([ANN]);
    expect(headers).not.toHaveProperty("bcc");
    expect(headers.subject).toBe(`${shown} has used 50% of its credits`);
    expect(text.split("\n")[0]).toBe(`${headers.subject}.`);
  });

  it("arrives though the mail server was down at first, and across a restart", async () => {
    const smtp = await startSmtp();
    const clock = new ManualClock();
    const service = await startService({ mail: smtp.settings(), clock });
    await smtp.down();
    await spend(service.api, 1000);
    const [line] = await logged(service, "mail will be retried");
    expect(line.reason).toContain("ECONNREFUSED");

    await service.restart();
    await smtp.up();
    clock.advance(MINUTE);
    const [{ headers }] = await smtp.received(1);
    expect(headers["message-id"]).toBe(`<${line.mail}@example.com>`);
  });

  it("waits out a wrong password, which it never logs", async () => {
    const smtp = await startSmtp({ login: LOGIN });
    const clock = new ManualClock();
    const service = await startService({ mail: smtp.settings("smtp://waybill:hunter3@"), clock });
    await spend(service.api, 1000);
    expect(await logged(service, "mail will be retried")).toMatchObject([{ code: "EAUTH" }]);

    await service.restart({ mail: smtp.settings(`smtp://${USER_INFO}`) });
    clock.advance(MINUTE);
    expect(await smtp.received(1)).toMatchObject([{ user: "waybill" }]);
    expect(service.logLines.join()).not.toContain("hunter");
  });

  it.each([
    ["has no TLS", false, "smtp://", "?tls=required"],
    ["starts TLS with an unknown certificate", true, "smtp://", "?tls=required"],
    ["speaks TLS with an unknown certificate", true, "smtps://", ""],
  ])("gives no password to a server that %s", async (_, hasTls, scheme, query) => {
    const identity = hasTls ? authority.selfSigned() : undefined;
    const smtp = await startSmtp({ identity, secure: scheme === "smtps://", login: LOGIN });
    const mail = smtp.settings(scheme + USER_INFO, query);
    const service = await startService({ mail, clock: new ManualClock() });
    await spend(service.api, 1000);
    await logged(service, "mail will be retried");
    expect(smtp.logins).toEqual([]);
  });

  it("takes any certificate from a server on this machine", async () => {
    const smtp = await startSmtp({ identity: authority.selfSigned() });
    await spend((await startService({ mail: smtp.settings() })).api, 1000);
    expect(await smtp.received(1)).toMatchObject([{ secure: true }]);
  });
});

describe("waybill serve --smtp-url", () => {
  const start = (url: string) =>
    serve(["--data", temporaryFolder(), "--smtp-url", url, "--mail-from", MAIL_FROM], {
      NODE_EXTRA_CA_CERTS: authority.caFile,
    });

  it.each([
    ["smtps://", ""],
    ["smtp://", "?tls=required"],
  ])("logs in over verified TLS with %s%s", async (scheme, query) => {
    const secure = scheme === "smtps://";
    const smtp = await startSmtp({ identity: authority.issue(), secure, login: LOGIN });
    const server = await start(`${scheme}${USER_INFO}127.0.0.1:${smtp.port}${query}`);
    await spend(server.api, 1000);
    expect(await smtp.received(1)).toMatchObject([{ secure: true, user: "waybill" }]);
    expect(await server.end("SIGTERM")).toBe(0);
    expect(server.output()).not.toContain("hunter2");
  });

  it("needs no --mail-from", async () => {
    const smtp = await startSmtp();
    const flags = ["--smtp-url", `smtp://127.0.0.1:${smtp.port}`];
    const server = await serve(["--data", temporaryFolder(), ...flags]);
    await spend(server.api, 1000);
    expect(await smtp.received(1)).toMatchObject([{ from: expect.stringMatching(/^waybill@./) }]);
  });

  it("exits on SIGTERM though the mail server hangs", async () => {
    const smtp = await startSmtp();
    smtp.judge = () => "hang";
    const server = await start(`smtp://127.0.0.1:${smtp.port}`);
    await spend(server.api, 1000);
    await smtp.until(() => smtp.tried.length === 1);
    expect(await server.end("SIGTERM")).toBe(0);
  });

  it("refuses a wrong URL at the start, without printing it", async () => {
    const variables = { WAYBILL_SMTP_URL: "smtp://me:hunter2@", WAYBILL_MAIL_FROM: MAIL_FROM };
    const { code, stderr } = await runWaybill(["serve", "--data", temporaryFolder()], variables);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^error: --smtp-url /);
    expect(stderr).not.toContain("hunter2");
  });
});
