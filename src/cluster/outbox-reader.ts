import { SECOND } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import type { Log } from "../base/log.js";
import { Refusal } from "../base/refusal.js";
import type { EventDraft } from "../events/draft.js";
import type { Intake } from "../events/intake.js";
import { publishedEvent } from "../events/publishing.js";
import { RawJson } from "../json/raw-json.js";
import { Conflict, type Database, StorageUnavailable } from "../store/database.js";
import {
  dropFromOutbox,
  type OutboxRow,
  readOutbox,
  rejectFromOutbox,
  type Share,
  takeFromOutbox,
} from "../store/postgres/outbox.js";

const START = firstIdAt(0);
const SLOW_READ_MS = 200;
const LONGEST_GAP_MS = 10 * SECOND;

export interface OutboxParts {
  database: Database;
  intake: Intake;
  log: Log;
}

function draftOf({ id, tenantId, type, data, resourceId, idempotencyKey }: OutboxRow): EventDraft {
  const publication = { type, data: new RawJson(data), resource_id: resourceId };
  return publishedEvent(id, tenantId as string, publication, idempotencyKey);
}

/**
 * Passes what `waybill.publish` wrote to the intake. A row is deleted in the commit that stores its
 * event, so it becomes an event exactly once, whichever nodes read it.
 */
export class OutboxReader {
  #lastId = START;
  #nextFullReadAt = 0;

  constructor(private readonly parts: OutboxParts) {}

  async drain(share: () => Share | undefined, signal: AbortSignal): Promise<void> {
    for (let mine = share(); mine && !signal.aborted; mine = share()) {
      const rows = await this.#read(mine);
      if (rows.length === 0) return;
      for (const row of rows) if (row.tenantId === null) await this.#drop(row);
      if (!(await this.#accept(rows.filter(({ tenantId }) => tenantId !== null)))) return;
    }
  }

  /**
   * Reading from the start finds a transaction however late it commits. But while an old one is open,
   * PostgreSQL keeps every row that was taken, and such a read steps over them all. Once that is
   * slow, most reads go on from the last row instead.
   */
  async #read(share: Share): Promise<OutboxRow[]> {
    const startedAt = performance.now();
    const isFull = startedAt >= this.#nextFullReadAt;
    const rows = await readOutbox(this.parts.database, share, isFull ? START : this.#lastId);
    const tookMs = performance.now() - startedAt;
    if (isFull && tookMs > SLOW_READ_MS)
      this.#nextFullReadAt = startedAt + Math.min(5 * tookMs, LONGEST_GAP_MS);
    this.#lastId = rows.at(-1)?.id ?? this.#lastId;
    return rows;
  }

  /** Halves rows that fail until the cause stands alone. False if they have changed since the read. */
  async #accept(rows: OutboxRow[]): Promise<boolean> {
    try {
      if (rows.length > 0) await this.#submit(rows);
      return true;
    } catch (error) {
      if (error instanceof StorageUnavailable) throw error;
      if (error instanceof Conflict) return false;
      const half = rows.length >> 1;
      if (half > 0)
        return (await this.#accept(rows.slice(0, half))) && this.#accept(rows.slice(half));
      await this.#reject(rows[0] as OutboxRow, error);
      return true;
    }
  }

  async #submit(rows: OutboxRow[]): Promise<void> {
    const { intake, log } = this.parts;
    const answers = await intake.submit({ events: rows.map(draftOf), steps: takeFromOutbox(rows) });
    for (const [index, { id: event }] of answers.entries()) {
      const id = rows[index]?.id;
      if (id !== event)
        log.info({ outbox_id: id, event }, "an outbox event repeats an earlier one");
    }
  }

  async #reject({ id, tenantId: tenant }: OutboxRow, error: unknown): Promise<void> {
    const { database, log } = this.parts;
    const refusal =
      error instanceof Refusal ? error : new Refusal(500, "internal_error", String(error));
    await database.commit([rejectFromOutbox(id, refusal)]);
    log.error({ outbox_id: id, tenant, code: refusal.code }, "an outbox event is kept as rejected");
  }

  async #drop({ id }: OutboxRow): Promise<void> {
    await this.parts.database.commit([dropFromOutbox(id)]);
    this.parts.log.warn({ outbox_id: id }, "an outbox event is erased with its tenant");
  }
}
