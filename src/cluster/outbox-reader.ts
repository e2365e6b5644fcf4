import { setImmediate as nextTurn } from "node:timers/promises";
import { SECOND } from "../base/clock.js";
import { firstIdAt } from "../base/ids.js";
import type { Log } from "../base/log.js";
import { Refusal } from "../base/refusal.js";
import type { Catalogue } from "../catalogue/own/catalogue.js";
import type { OwnTypes } from "../catalogue/own/own-type.js";
import type { EventDraft } from "../events/draft.js";
import type { Intake } from "../events/intake.js";
import type { OperationalEvents } from "../events/operational.js";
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
  catalogue: Catalogue;
  intake: Intake;
  operationalEvents: OperationalEvents;
  log: Log;
}

interface Candidate {
  row: OutboxRow;
  draft: EventDraft;
}

interface Rejection {
  row: OutboxRow;
  refusal: Refusal;
}

function rejectionOf(row: OutboxRow, error: unknown): Rejection {
  const refusal =
    error instanceof Refusal ? error : new Refusal(500, "internal_error", String(error));
  return { row, refusal };
}

function draftOf(row: OutboxRow, ownTypes: OwnTypes): EventDraft {
  const { id, tenantId, type, data, resourceId, idempotencyKey } = row;
  const publication = { type, data: new RawJson(data), resource_id: resourceId };
  return publishedEvent(id, tenantId as string, publication, idempotencyKey, ownTypes);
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
      const sifted = await this.#sift(rows);
      if (!sifted || !(await this.#accept(sifted))) return;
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
      this.#nextFullReadAt = startedAt + tookMs + Math.min(5 * tookMs, LONGEST_GAP_MS);
    this.#lastId = rows.at(-1)?.id ?? this.#lastId;
    return rows;
  }

  /** Disposes of the rows that can become no event. Undefined if one has changed since the read. */
  async #sift(rows: OutboxRow[]): Promise<Candidate[] | undefined> {
    const ownTypes = await this.parts.catalogue.current();
    const candidates: Candidate[] = [];
    const rejections: Rejection[] = [];
    for (const row of rows) {
      if (row.tenantId === null) {
        await this.#drop(row);
        continue;
      }
      try {
        candidates.push({ row, draft: draftOf(row, ownTypes) });
      } catch (error) {
        rejections.push(rejectionOf(row, error));
        // A check may have run to its deadline, and heartbeats must get a turn before the next.
        await nextTurn();
      }
    }
    return rejections.length === 0 || (await this.#reject(rejections)) ? candidates : undefined;
  }

  /** Halves rows that fail until the cause stands alone. False if they have changed since the read. */
  async #accept(rows: Candidate[]): Promise<boolean> {
    try {
      if (rows.length > 0) await this.#submit(rows);
      return true;
    } catch (error) {
      if (error instanceof StorageUnavailable) throw error;
      if (error instanceof Conflict) return false;
      const half = rows.length >> 1;
      if (half > 0)
        return (await this.#accept(rows.slice(0, half))) && this.#accept(rows.slice(half));
      return this.#reject(rows.map(({ row }) => rejectionOf(row, error)));
    }
  }

  async #submit(candidates: Candidate[]): Promise<void> {
    const { intake, log } = this.parts;
    const rows = candidates.map(({ row }) => row);
    const answers = await intake.submit({
      events: candidates.map(({ draft }) => draft),
      steps: takeFromOutbox(rows),
    });
    for (const [index, { id: event }] of answers.entries()) {
      const id = rows[index]?.id;
      if (id !== event)
        log.info({ outbox_id: id, event }, "an outbox event repeats an earlier one");
    }
  }

  /** False if a row, or the operator's endpoints, have changed since they were read. */
  async #reject(rejections: Rejection[]): Promise<boolean> {
    const { operationalEvents, log } = this.parts;
    const steps = rejections.flatMap(({ row, refusal }) => rejectFromOutbox(row.id, refusal));
    const events = rejections.map(({ row, refusal: { code } }) => ({
      type: "waybill.outbox.rejected",
      tenantId: row.tenantId as string,
      data: { rejected_event_id: row.id, rejected_event_type: row.type, code },
    }));
    try {
      await operationalEvents.commit(steps, events);
    } catch (error) {
      if (error instanceof Conflict) return false;
      throw error;
    }
    for (const { row, refusal } of rejections) {
      const line = { outbox_id: row.id, tenant: row.tenantId, code: refusal.code };
      log.error(line, "an outbox event is kept as rejected");
    }
    return true;
  }

  async #drop({ id }: OutboxRow): Promise<void> {
    await this.parts.database.commit([dropFromOutbox(id)]);
    this.parts.log.warn({ outbox_id: id }, "an outbox event is erased with its tenant");
  }
}
