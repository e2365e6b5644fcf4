import type { Database } from "../store/database.js";

export interface Finding {
  /** Only `failed` fails the command. `skipped` is for what could not be checked. */
  readonly status: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  readonly fix?: string;
}

/** All that the checks get of the database: they cannot write to it. */
export type Reader = Pick<Database, "read" | "scan" | "close">;

export const ok = (message: string): Finding => ({ status: "ok", message });
export const skipped = (message: string, fix?: string): Finding => ({
  status: "skipped",
  message,
  fix,
});
export const warning = (message: string, fix: string): Finding => ({
  status: "warning",
  message,
  fix,
});
/** A `SetupError`'s message has the fix in it. */
export const failed = (message: string, fix?: string): Finding => ({
  status: "failed",
  message,
  fix,
});
