import { domainToASCII } from "node:url";
import { createTransport, type NodemailerError, type Transporter } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import { SECOND } from "../base/clock.js";
import { createdAt } from "../base/ids.js";
import { type Message, oneLine } from "./message.js";
import type { MailSettings } from "./settings.js";

export interface SendFailure {
  /** Whether trying again is pointless. */
  readonly isFinal: boolean;
  /** For the log. It leaves out the server's words, which may repeat an address or a password. */
  readonly cause: { code?: string; command?: string; reply?: number; reason?: string };
}

const AUTHENTICATION_REQUIRED = 530;
/** RFC 3463's class for security and policy, such as a refusal to relay. */
const POLICY_STATUS = /^\d{3}[ -]5\.7\./;

/** Trouble with the connection, the login or the sender is the operator's to mend, so mail waits. */
function isFinal({ code, command, responseCode = 0, response = "" }: NodemailerError): boolean {
  if (command === "API") return code === "EENVELOPE";
  if (command !== "RCPT TO" && command !== "DATA") return false;
  const isAboutSetup = responseCode === AUTHENTICATION_REQUIRED || POLICY_STATUS.test(response);
  return responseCode >= 500 && !isAboutSetup;
}

function failureOf(error: NodemailerError): SendFailure {
  const { code, command, responseCode, response, message } = error;
  const reason = response || code === "EENVELOPE" ? undefined : message;
  return { isFinal: isFinal(error), cause: { code, command, reply: responseCode, reason } };
}

/** A reader would decode what only looks like an encoded word, unless that is itself encoded. */
function subjectHeader(subject: string): string {
  const line = oneLine(subject);
  return line.includes("=?") ? encodeWord(line, "B", 52) : line;
}

/** The operator's mail server. Each message has its own connection, and so its own fate. */
export class Smtp {
  readonly #transport: Transporter;
  readonly #from: MailSettings["from"];
  readonly #domain: string;

  constructor({ server: { host, port, tls, auth }, from }: MailSettings) {
    this.#from = from;
    this.#domain = domainToASCII(from.address.split("@")[1] ?? "") || "localhost";
    this.#transport = createTransport({
      host,
      port,
      auth,
      secure: tls === "implicit",
      requireTLS: tls === "required",
      ignoreTLS: tls === "off",
      tls: { rejectUnauthorized: tls !== "local" },
      connectionTimeout: 30 * SECOND,
      // A server that never closes its side would otherwise hold up the process's exit.
      socketCloseTimeout: 0,
    });
  }

  /** Connects and logs in, and sends nothing. Gives the cause if that fails. */
  verify(): Promise<SendFailure["cause"] | undefined> {
    return this.#transport.verify().then(
      () => undefined,
      (error: NodemailerError) => failureOf(error).cause,
    );
  }

  /** Gives nothing if the server took the message. Every try has the same `Message-ID` and `Date`. */
  async send(id: string, message: Message, signal: AbortSignal): Promise<SendFailure | undefined> {
    try {
      await this.#transport.sendMail({
        from: this.#from,
        to: { name: "", address: message.to },
        subject: subjectHeader(message.subject),
        text: message.text,
        messageId: `<${id}@${this.#domain}>`,
        date: new Date(createdAt(id)),
        headers: { "Auto-Submitted": "auto-generated" },
        signal,
      });
      return undefined;
    } catch (error) {
      return failureOf(error as NodemailerError);
    }
  }
}
