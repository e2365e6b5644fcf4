import { Conflict, StorageUnavailable } from "../database.js";
import { CONFLICT, type Failure } from "./messages.js";

const CONFLICTS = /^SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY)$/;
const OUTAGES = /^SQLITE_(FULL|IOERR|BUSY|CANTOPEN|READONLY|NOMEM|PROTOCOL)/;

export function storeError({ code, message }: Failure): Error {
  if (code === CONFLICT || CONFLICTS.test(code)) return new Conflict(message);
  if (OUTAGES.test(code)) return new StorageUnavailable(`${message} (${code})`);
  return new Error(`${message} (${code})`);
}
