import { Chore } from "../base/chore.js";
import { type Clock, DAY, MINUTE, SECOND } from "../base/clock.js";
import { createdAt, type Ids } from "../base/ids.js";
import type { Log } from "../base/log.js";
import type { Database, Step } from "../store/database.js";
import { claimMail, deleteMail, insertMail, type MailRow, postponeMail } from "../store/mail.js";
import { distinctAddresses, type Message, type Notice } from "./message.js";
import type { SendFailure, Smtp } from "./smtp.js";

const POLL_MS = SECOND;
const PARALLEL_SENDS = 4;
export const SEND_LIMIT_MS = 2 * MINUTE;
/** Longer than any send, so that a live node never loses a claim. */
export const CLAIM_MS = 3 * MINUTE;
export const STOP_GRACE_MS = 2 * SECOND;
export const SHORTEST_WAIT_MS = 2 * SECOND;
export const LONGEST_WAIT_MS = 15 * MINUTE;
export const GIVE_UP_MS = 3 * DAY;

export interface MailerParts {
  database: Database;
  clock: Clock;
  ids: Ids;
  log: Log;
  /** Without it, nothing is queued or sent. */
  smtp: Pick<Smtp, "send"> | undefined;
}

/** The mail queue. Mail goes out at least once, from whichever node claims it. */
export class Mailer {
  readonly #chore: Chore;
  readonly #sends = new Map<AbortController, Promise<void>>();
  #isStopping = false;

  constructor(private readonly parts: MailerParts) {
    const definition = { name: "mail", everyMs: POLL_MS, run: () => this.#startSends() };
    this.#chore = new Chore(definition, parts.clock, parts.log);
  }

  get canSend(): boolean {
    return this.parts.smtp !== undefined;
  }

  /** The steps that queue a notice. Commit them with its cause, then call `wake`. */
  queue(tenantRef: number, { recipients, subject, text }: Notice): Step[] {
    if (!this.canSend || recipients.length === 0) return [];
    const mail = distinctAddresses(recipients).map((to) => ({
      id: this.parts.ids.next(),
      message: JSON.stringify({ to, subject, text } satisfies Message),
    }));
    return [insertMail(tenantRef, mail, this.parts.clock.now())];
  }

  /** Sends what is due now, and keeps looking from then on. */
  wake(): void {
    if (this.canSend) this.#chore.wake();
  }

  /** Gives sends under way a moment to end. The rest are cut off, and are due again at once. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    const grace = this.parts.clock.after(STOP_GRACE_MS, () => {
      for (const send of this.#sends.keys()) send.abort();
    });
    await this.#chore.stop();
    await Promise.all(this.#sends.values());
    grace.cancel();
  }

  /** It does not wait for them, so a slow send holds up no other. */
  async #startSends(): Promise<void> {
    const { database, clock, log, smtp } = this.parts;
    const room = PARALLEL_SENDS - this.#sends.size;
    if (!smtp || room === 0) return;
    const now = clock.now();
    for (const mail of await claimMail(database, { now, until: now + CLAIM_MS }, room)) {
      const cutOff = new AbortController();
      if (this.#isStopping) cutOff.abort();
      const limit = clock.after(SEND_LIMIT_MS, () => cutOff.abort());
      const sent = smtp
        .send(mail.id, JSON.parse(mail.message), cutOff.signal)
        .then((failure) => this.#record(mail, failure))
        .catch((err: unknown) => log.error({ mail: mail.id, err }, "mail's result was not stored"))
        .finally(() => {
          limit.cancel();
          this.#sends.delete(cutOff);
          this.wake();
        });
      this.#sends.set(cutOff, sent);
    }
  }

  async #record(mail: MailRow, failure: SendFailure | undefined): Promise<void> {
    const { database, clock, log } = this.parts;
    const now = clock.now();
    const age = now - createdAt(mail.id);
    const about = { mail: mail.id, attempt: mail.claims, ...failure?.cause };
    if (failure && !failure.isFinal && (age < GIVE_UP_MS || this.#isStopping)) {
      // Waiting as long again as the mail is old doubles the wait each time.
      const waitMs = Math.min(Math.max(age, SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
      await database.commit([postponeMail(mail, this.#isStopping ? now : now + waitMs)]);
      log.warn(about, "mail will be retried");
      return;
    }
    await database.commit([deleteMail(mail.id)]);
    if (failure) log.error(about, "mail was given up");
    else log.info(about, "mail was sent");
  }
}
