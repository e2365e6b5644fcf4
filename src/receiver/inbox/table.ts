import { randomUUID } from "node:crypto";
import type { VerifiedRequest } from "../../profiles/open-envelope.js";
import type { Connection } from "./connection.js";
import { hasEnded, thisOwner } from "./owner.js";

/** An event that one worker holds. Only the holder of `token` can change its row. */
export interface Claim {
  token: string;
  id: string;
  type: string;
  unverified: VerifiedRequest["unverified"];
  body: Buffer;
  failures: number;
}

export interface FailedEvent {
  id: string;
  type: string;
  attempts: number;
  error: string;
  receivedAt: Date;
}

/** An integer, which a driver may give as a bigint or as text. */
type Integer = number | bigint | string;

interface Row {
  event_id: string;
  event_type: string;
  unverified: string | null;
  body: Buffer;
  failures: Integer;
  last_error: string;
  owner: string;
  received_at: Integer;
}

const CLAIMED = "endpoint = $1 AND event_id = $2 AND claim = $3";

/** One endpoint's rows. A claim only moves `due_at`, so a dead process's event comes due again. */
export class InboxTable {
  readonly #owner = thisOwner();

  constructor(
    private readonly connection: Connection,
    private readonly endpoint: string,
  ) {}

  create(): Promise<void> {
    return this.connection.createSchema(`
      CREATE TABLE IF NOT EXISTS waybill_inbox (
        endpoint text NOT NULL,
        event_id text NOT NULL,
        event_type text NOT NULL,
        unverified text,
        state text NOT NULL DEFAULT 'pending',
        failures integer NOT NULL DEFAULT 0,
        last_error text,
        claim text,
        owner text,
        due_at bigint NOT NULL,
        received_at bigint NOT NULL,
        body ${this.connection.bytesType},
        PRIMARY KEY (endpoint, event_id)
      );
      CREATE INDEX IF NOT EXISTS waybill_inbox_due ON waybill_inbox (endpoint, state, due_at)`);
  }

  /** A duplicate changes nothing, unless its event has failed for good: then it starts again. */
  add(event: Omit<VerifiedRequest, "payload">, body: Buffer, now: number): Promise<void> {
    const key = [this.endpoint, event.id];
    return this.connection.commit(
      [
        `INSERT INTO waybill_inbox (endpoint, event_id, event_type, unverified, body, due_at, received_at)
         VALUES ($1, $2, $3, $4, $5, $6, $6)
         ON CONFLICT (endpoint, event_id) DO UPDATE SET state = 'pending', failures = 0, due_at = $6
         WHERE waybill_inbox.state = 'failed' RETURNING 1`,
        [...key, event.type, event.unverified?.join() ?? null, body, now],
      ],
      ["SELECT 1 FROM waybill_inbox WHERE endpoint = $1 AND event_id = $2", key],
    );
  }

  /**
   * A claim that takes over from another has no owner, and so lasts its full time. An event that
   * kills each process that runs it then leaves the next one time for the others.
   */
  async claim(now: number, until: number): Promise<Claim | undefined> {
    const token = randomUUID();
    const [row] = await this.query(
      `UPDATE waybill_inbox SET claim = $2, due_at = $3, owner = CASE WHEN claim IS NULL THEN $5 END
       WHERE endpoint = $1 AND event_id = (
         SELECT event_id FROM waybill_inbox WHERE endpoint = $1 AND state = 'pending' AND due_at <= $4
         ORDER BY due_at LIMIT 1 ${this.connection.lockClause})
       RETURNING event_id, event_type, unverified, body, failures`,
      [token, until, now, this.#owner],
    );
    if (!row) return undefined;
    const unverified = row.unverified?.split(",") as Claim["unverified"];
    const { event_id: id, event_type: type, body } = row;
    return { token, id, type, unverified, body, failures: Number(row.failures) };
  }

  /** Ends the wait for claims whose process is known to be gone. */
  async releaseAbandoned(now: number): Promise<void> {
    const held = "endpoint = $1 AND state = 'pending' AND claim IS NOT NULL";
    const owners = await this.query(
      `SELECT DISTINCT owner FROM waybill_inbox WHERE ${held} AND owner IS NOT NULL`,
      [],
    );
    for (const { owner } of owners.filter((row) => hasEnded(row.owner))) {
      await this.query(
        `UPDATE waybill_inbox SET due_at = $3 WHERE ${held} AND owner = $2 RETURNING 1`,
        [owner, now],
      );
    }
  }

  async extend({ id, token }: Claim, until: number): Promise<void> {
    await this.query(`UPDATE waybill_inbox SET due_at = $4 WHERE ${CLAIMED} RETURNING 1`, [
      id,
      token,
      until,
    ]);
  }

  /** The body goes. The id stays, to recognise duplicates. */
  async complete({ id, token }: Claim): Promise<void> {
    await this.query(
      `UPDATE waybill_inbox SET state = 'done', body = NULL, last_error = NULL, claim = NULL, owner = NULL
       WHERE ${CLAIMED} RETURNING 1`,
      [id, token],
    );
  }

  async fail(
    { id, token }: Claim,
    error: string,
    state: "pending" | "failed",
    dueAt: number,
  ): Promise<void> {
    await this.query(
      `UPDATE waybill_inbox
       SET state = $4, due_at = $5, last_error = $6, failures = failures + 1, claim = NULL
       WHERE ${CLAIMED} RETURNING 1`,
      // PostgreSQL's text cannot hold NUL.
      [id, token, state, dueAt, error.slice(0, 2000).replaceAll("\0", "\ufffd")],
    );
  }

  async failed(limit: number): Promise<FailedEvent[]> {
    const rows = await this.query(
      `SELECT event_id, event_type, failures, last_error, received_at FROM waybill_inbox
       WHERE endpoint = $1 AND state = 'failed' ORDER BY due_at DESC LIMIT $2`,
      [limit],
    );
    return rows.map((row) => ({
      id: row.event_id,
      type: row.event_type,
      attempts: Number(row.failures),
      error: row.last_error,
      receivedAt: new Date(Number(row.received_at)),
    }));
  }

  async revive(id: string | null, now: number): Promise<number> {
    const rows = await this.query(
      `UPDATE waybill_inbox SET state = 'pending', failures = 0, due_at = $3
       WHERE endpoint = $1 AND state = 'failed' AND event_id = coalesce($2, event_id) RETURNING 1`,
      [id, now],
    );
    return rows.length;
  }

  async forget(before: number): Promise<number> {
    const rows = await this.query(
      "DELETE FROM waybill_inbox WHERE endpoint = $1 AND state = 'done' AND received_at < $2 RETURNING 1",
      [before],
    );
    return rows.length;
  }

  /** `$1` is always the endpoint. */
  private query(sql: string, values: unknown[]): Promise<Row[]> {
    return this.connection.query<Row>(sql, [this.endpoint, ...values]);
  }
}
