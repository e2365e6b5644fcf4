import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { SECOND } from "../../base/clock.js";
import type { Query } from "../database.js";
import { sql } from "../sql.js";
import { isDirect } from "./pooler.js";

/** What there may be new work in. A hint only shortens the wait for the next poll. */
export type Hint = "outbox" | "queue";

export const HINT_CHANNEL = "waybill";

/** Run it as a read. Inside a commit, it would make all such commits flush one after another. */
export function hint(what: Hint): Query {
  return sql`SELECT pg_notify(${HINT_CHANNEL}, ${what})`;
}

/**
 * Listens until `signal` aborts, through any outage. Behind a pooler it does not listen at all,
 * since LISTEN would stay on a server connection that others then get.
 */
export async function listenForHints(
  config: pg.ClientConfig,
  onHint: (what: Hint) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const client = new pg.Client(config).on("error", () => {});
    const ended = new Promise((resolve) => client.once("end", () => resolve(undefined)));
    const hangUp = (): void => void client.connection.stream.destroy();
    signal.addEventListener("abort", hangUp);
    try {
      await client.connect();
      const { rows } = await client.query("SELECT pg_backend_pid() AS pid");
      if (!isDirect(client, rows[0]?.pid)) return;
      client.on("notification", ({ payload }) => onHint(payload as Hint));
      await client.query(`LISTEN ${HINT_CHANNEL}`);
      await ended;
    } catch {
      // Polling finds the work meanwhile, and reports the outage.
    } finally {
      signal.removeEventListener("abort", hangUp);
      hangUp();
    }
    await sleep(SECOND, undefined, { signal }).catch(() => {});
  }
}
