import type { Bulk, StepResult, Value } from "../database.js";
import type { ConnectionRole } from "./connection.js";

/** One statement, to run once for each `width` values, or once with them all. */
export interface Statement {
  text: string;
  values: Value[];
  width?: number;
  /** It is an insert whose text ends with its row, so that more can follow. */
  takesMoreRows?: boolean;
  onMiss: Bulk["onMiss"];
}

export interface Task {
  kind: "commit" | "scan" | "checkpoint" | "scrub" | "close";
  statements: Statement[];
  byteCount: number;
  isStreamed: boolean;
}

export interface Failure {
  /** SQLite's error code, or `CONFLICT`. */
  code: string;
  message: string;
}

/** The thread answers tasks in the order that they came. */
export type Answer = StepResult[] | Failure;

export interface Reply {
  answers: Answer[];
  /** Whether these commits have left the write-ahead log due for a checkpoint. */
  isLogLong?: boolean;
}

export interface ThreadOptions {
  file: string;
  role: ConnectionRole;
}

export const CONFLICT = "CONFLICT";
