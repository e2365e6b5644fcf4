import type { VerifiedRequest } from "../../profiles/open-envelope.js";
import type { Profile } from "../../profiles/profile.js";
import { type RawBody, rawBody } from "../../profiles/verify.js";
import { checkNumber } from "../check-number.js";
import { type Clock, realClock } from "../clock.js";
import type { ReceivedEvent } from "../received-event.js";
import { type Attempt, type AttemptSettings, attemptNext } from "./attempt.js";
import { connect, type PostgresDatabase, type SqliteDatabase } from "./connection.js";
import { type FailedEvent, InboxTable } from "./table.js";
import { Workers } from "./workers.js";

export interface InboxOptions<P extends string | Profile> {
  /** Your own connection. The inbox adds the table `waybill_inbox`, and never closes it. */
  database: SqliteDatabase | PostgresDatabase;
  /** Your name for the endpoint. One event can reach several, each with a body of its own. */
  endpoint: string;
  /** Runs at least once for each event: again after it throws, and after a crash cuts it off. */
  handle(event: ReceivedEvent<P>, attempt: Attempt): unknown;
  /** Seconds between attempts. After the last, the event is kept as failed. */
  retrySchedule?: readonly number[];
  /** How many events this process handles at once. Defaults to 1. */
  concurrency?: number;
  /** How long one attempt may take. Defaults to 900. */
  timeoutSeconds?: number;
  /** Hears each failed attempt and each database error. Defaults to `console.error`. */
  onError?(error: unknown, eventId?: string): void;
  clock?: Clock;
}

export interface Inbox {
  /** Resolves once the event is on disk, now or from before. Pass it as a handler's `onEvent`. */
  accept(event: Omit<VerifiedRequest, "payload">, body: RawBody): Promise<void>;
  /** The events that are out of attempts, latest failure first. */
  failed(limit?: number): Promise<FailedEvent[]>;
  /** Starts one failed event again, or all of them. Gives how many. */
  retry(id?: string): Promise<number>;
  /** Drops the ids of handled events that arrived before then. Gives how many. */
  forget(before: Date): Promise<number>;
  /** Resolves when this process is handling nothing and nothing is due. */
  idle(): Promise<void>;
  /** Waits for running attempts, and starts no more. */
  close(): Promise<void>;
}

const DAY = 86_400;
const DEFAULT_SCHEDULE = [1, 10, 60, 300, 1800, 7200, 21_600, DAY, 2 * DAY];

/** Opens the inbox and resumes its work. Name the profile to type the events: `openInbox<"suparse">`. */
export async function openInbox<P extends string | Profile = string>(
  options: InboxOptions<P>,
): Promise<Inbox> {
  const settings = readSettings(options);
  const { table, clock } = settings;
  const concurrency = checkNumber("concurrency", options.concurrency ?? 1, 1, 100);
  await table.create();
  await table.releaseAbandoned(clock.now());
  const workers = new Workers(concurrency, clock, () =>
    attemptNext(settings).catch((error: unknown) => {
      settings.onError(error);
      return false;
    }),
  );
  return {
    async accept(event, body) {
      await table.add(event, Buffer.from(rawBody(body)), clock.now());
      workers.wake();
    },
    async retry(id) {
      const count = await table.revive(id ?? null, clock.now());
      workers.wake();
      return count;
    },
    failed: (limit = 100) => table.failed(limit),
    forget: (before) => table.forget(before.getTime()),
    idle: () => workers.idle(),
    close: () => workers.stop(),
  };
}

function readSettings<P extends string | Profile>(options: InboxOptions<P>): AttemptSettings {
  const { endpoint, handle, retrySchedule = DEFAULT_SCHEDULE } = options;
  if (typeof endpoint !== "string" || endpoint === "") {
    throw new TypeError('endpoint must be a name of your choice, such as "invoices".');
  }
  if (typeof handle !== "function") throw new TypeError("handle must be a function.");
  return {
    table: new InboxTable(connect(options.database), endpoint),
    clock: options.clock ?? realClock,
    retrySchedule: retrySchedule.map((wait) =>
      checkNumber("Each wait in retrySchedule", wait, 0, 365 * DAY),
    ),
    timeoutSeconds: checkNumber("timeoutSeconds", options.timeoutSeconds ?? 900, 1, 7 * DAY),
    handle: (event, attempt) => handle(event as ReceivedEvent<P>, attempt),
    onError: options.onError ?? logError,
  };
}

function logError(error: unknown, eventId?: string): void {
  console.error(
    "Webhook inbox, %s:",
    eventId === undefined ? "database" : `event ${eventId}`,
    error,
  );
}
