import type pg from "pg";

/** Whether `pg_backend_pid()` gave the id that the client was greeted with. A pooler makes one up. */
export function isDirect(client: pg.ClientBase, backendPid: unknown): boolean {
  return "processID" in client && client.processID === backendPid;
}
