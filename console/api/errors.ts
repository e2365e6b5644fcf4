import { WaybillError } from "waybill/client";

/** A fault that a form finds by itself, before it asks the API. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

function fieldOf(error: Error): string {
  return error instanceof FieldError || error instanceof WaybillError ? (error.field ?? "") : "";
}

/** A list's field also takes the errors of its items. */
export function belongsTo(error: Error, name: string): boolean {
  return fieldOf(error).replace(/\[\d+\]$/, "") === name;
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof WaybillError && error.status === status;
}

/** What a wrong key or token gets in place of a 401, once its address has sent too many. */
export function isOneFailureTooMany(error: unknown): boolean {
  return error instanceof WaybillError && error.code === "too_many_failed_sign_ins";
}

export function isUnauthenticated(error: unknown): boolean {
  return hasStatus(error, 401) || isOneFailureTooMany(error);
}

export function messageOf(error: Error): string {
  const isUnanswered = error instanceof WaybillError && error.status === null && error.isTransient;
  return isUnanswered
    ? "The server did not answer. Check your connection, and try again."
    : error.message;
}

/** Beside its field, a message needs no member's name at its start. */
export function messageOfField(error: Error): string {
  const field = fieldOf(error);
  if (!error.message.startsWith(`${field} `)) return error.message;
  const [, index] = /\[(\d+)\]$/.exec(field) ?? [];
  return (index ? `Entry ${Number(index) + 1}` : "This") + error.message.slice(field.length);
}
