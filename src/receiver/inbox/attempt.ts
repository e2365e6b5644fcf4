import type { VerifiedRequest } from "../../profiles/open-envelope.js";
import type { Clock } from "../clock.js";
import type { Claim, InboxTable } from "./table.js";

export interface Attempt {
  /** From 1. An attempt that a crash cut off is not counted. */
  number: number;
  /** The body as it arrived, for numbers that `JSON.parse` would round. */
  body: Buffer;
  /** Aborts when the attempt has run out of time. */
  signal: AbortSignal;
}

export interface AttemptSettings {
  table: InboxTable;
  clock: Clock;
  retrySchedule: readonly number[];
  timeoutSeconds: number;
  handle(event: VerifiedRequest, attempt: Attempt): unknown;
  onError(error: unknown, eventId?: string): void;
}

const LEASE_MS = 10_000;
const HEARTBEAT_MS = 2_500;

/** Runs the user's function on one due event and records the result. False if none is due. */
export async function attemptNext(settings: AttemptSettings): Promise<boolean> {
  const { table, clock } = settings;
  const claim = await table.claim(clock.now(), clock.now() + LEASE_MS);
  if (!claim) return false;
  const stopHeartbeat = startHeartbeat(settings, claim);
  await runWithDeadline(settings, claim)
    .finally(stopHeartbeat)
    .then(
      () => table.complete(claim),
      (error: unknown) => recordFailure(settings, claim, error),
    );
  return true;
}

function startHeartbeat({ table, clock, onError }: AttemptSettings, claim: Claim): () => void {
  let timer = clock.after(HEARTBEAT_MS, beat);
  function beat(): void {
    timer = clock.after(HEARTBEAT_MS, beat);
    table.extend(claim, clock.now() + LEASE_MS).catch((error: unknown) => onError(error, claim.id));
  }
  return () => timer.cancel();
}

async function runWithDeadline(settings: AttemptSettings, claim: Claim): Promise<void> {
  const { id, type, unverified, body, failures } = claim;
  const event = {
    id,
    type,
    payload: JSON.parse(body.toString()),
    ...(unverified && { unverified }),
  };
  const abort = new AbortController();
  const timedOut = new Promise((_resolve, reject) => {
    abort.signal.addEventListener("abort", () => reject(abort.signal.reason));
  });
  const deadline = settings.clock.after(settings.timeoutSeconds * 1000, () =>
    abort.abort(
      new Error(
        `handle ran for over ${settings.timeoutSeconds} s. Raise timeoutSeconds if it needs longer.`,
      ),
    ),
  );
  try {
    const attempt = { number: failures + 1, body, signal: abort.signal };
    await Promise.race([settings.handle(event, attempt), timedOut]);
  } finally {
    deadline.cancel();
  }
}

function recordFailure(settings: AttemptSettings, claim: Claim, error: unknown): Promise<void> {
  settings.onError(error, claim.id);
  const wait = settings.retrySchedule[claim.failures];
  const dueAt = settings.clock.now() + Math.round((wait ?? 0) * 1000);
  return settings.table.fail(
    claim,
    String(error),
    wait === undefined ? "failed" : "pending",
    dueAt,
  );
}
