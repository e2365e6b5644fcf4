import pg from "pg";
import { Conflict, StorageUnavailable, TooSlow } from "../database.js";

/** A unique violation, a serialisation failure (which `waybill.require` raises) and a deadlock. */
const CONFLICTS = /^(23505|40001|40P01)$/;
/** Connections, resources, shutdowns and timeouts, I/O, a lock not had, and a standby's refusal. */
const OUTAGES = /^(08|53|57|58|55P03|25006)/;
const TIMED_OUT = "57014";

/** Whether the server refused a statement, and the connection is as good as before. */
export function isRefusal(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && !OUTAGES.test(error.code ?? "08");
}

/** Where a name has several addresses, the error of a failed connection has only a code. */
export function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || String(code);
}

export function outage(error: unknown): StorageUnavailable {
  const message = `PostgreSQL is unavailable: ${reasonOf(error)}`;
  const hasTimedOut = error instanceof pg.DatabaseError && error.code === TIMED_OUT;
  return hasTimedOut ? new TooSlow(message) : new StorageUnavailable(message);
}

/** Keeps only the message: the driver's error may quote a row in its other members. */
export function storeError(error: unknown): Error {
  if (!isRefusal(error)) return outage(error);
  if (CONFLICTS.test(error.code ?? "")) return new Conflict(error.message);
  return new Error(`${error.message} (${error.code})`);
}
