import { EventEmitter, once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";
import { parseMailSettings } from "../../src/mail/settings.js";

export const MAIL_FROM = "Example Platform <notices@example.com>";

export interface ReceivedMail {
  /** The envelope's. */
  from: string;
  to: string[];
  /** By their names in lower case, unfolded and decoded. */
  headers: Record<string, string>;
  text: string;
  secure: boolean;
  user: string | undefined;
}

/** An SMTP reply such as `550 5.1.1 Unknown`, `hang` to give none, or nothing to accept. */
export type Verdict = string | undefined;

export interface SmtpOptions {
  /** Offered by STARTTLS, or from the first byte with `secure`. */
  identity?: { key: string; cert: string };
  secure?: boolean;
  login?: { user: string; pass: string };
}

function decoded(encoding: string, content: string) {
  if (/^b/i.test(encoding)) return Buffer.from(content, "base64").toString();
  const escaped = content.replaceAll("=\r\n", "").replaceAll("%", "%25").replaceAll("=", "%");
  return decodeURIComponent(escaped);
}

function parse(raw: string) {
  const end = raw.indexOf("\r\n\r\n");
  const headers: Record<string, string> = {};
  for (const line of raw.slice(0, end).split(/\r\n(?![ \t])/)) {
    const colon = line.indexOf(":");
    headers[line.slice(0, colon).toLowerCase()] = line
      .slice(colon + 1)
      .replaceAll("\r\n", "")
      .trim()
      .replace(/=\?utf-8\?([bq])\?(.*?)\?=(?:\s+(?==\?))?/gi, (_, encoding, word) =>
        decoded(encoding, word.replaceAll("_", " ")),
      );
  }
  const body = raw.slice(end + 4);
  const encoding = headers["content-transfer-encoding"] ?? "7bit";
  const content = encoding === "7bit" ? body : decoded(encoding, body);
  return { headers, text: content.replaceAll("\r\n", "\n") };
}

function answer(verdict: Verdict, callback: (error?: Error) => void) {
  if (verdict === undefined) return callback();
  if (verdict === "hang") return;
  callback(
    Object.assign(new Error(verdict.slice(4)), { responseCode: Number.parseInt(verdict, 10) }),
  );
}

/** A loopback mail server that records what it accepts, and closes when the running test ends. */
export async function startSmtp({ identity, secure = false, login }: SmtpOptions = {}) {
  const changes = new EventEmitter();
  const options = {
    ...identity,
    secure,
    disabledCommands: [...(identity ? [] : ["STARTTLS"]), ...(login ? [] : ["AUTH"])],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ username, password }, _session, callback) {
      smtp.logins.push(username);
      if (username === login?.user && password === login?.pass) callback(null, { user: username });
      else callback(new Error(`Wrong password ${password}`));
    },
    onRcptTo({ address }, _session, callback) {
      smtp.tried.push(address);
      answer(smtp.judge(address), callback);
      changes.emit("change");
    },
    async onData(stream, { envelope, secure, user }, callback) {
      const content = parse(await text(stream));
      const to = envelope.rcptTo.map(({ address }) => address);
      smtp.mail.push({ from: envelope.mailFrom.address, to, ...content, secure, user });
      callback();
      changes.emit("change");
    },
  };

  let server: SMTPServer | undefined;
  const smtp = {
    port: 0,
    mail: [] as ReceivedMail[],
    /** Every recipient that was offered, and every user who tried to log in. */
    tried: [] as string[],
    logins: [] as string[],
    judge: (_address: string): Verdict => undefined,
    /** For `startService({ mail })`. */
    settings(start = "smtp://", query = "") {
      return parseMailSettings(`${start}127.0.0.1:${smtp.port}${query}`, MAIL_FROM);
    },
    /** On the same port as before. */
    async up() {
      server = new SMTPServer(options).on("error", () => {});
      await once(server.listen(smtp.port, "127.0.0.1"), "listening");
      smtp.port = (server.server.address() as AddressInfo).port;
    },
    async down() {
      const closing = server;
      server = undefined;
      if (closing) await new Promise((resolve) => closing.close(resolve));
    },
    async until(isDone: () => boolean) {
      while (!isDone()) await once(changes, "change");
    },
    /** All the mail, once there is this much. */
    async received(count: number) {
      await smtp.until(() => smtp.mail.length >= count);
      return smtp.mail;
    },
  };
  await smtp.up();
  onTestFinished(smtp.down);
  return smtp;
}
