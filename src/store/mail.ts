import type { Bulk, Database, Step } from "./database.js";
import { sql } from "./sql.js";

export interface MailRow {
  id: string;
  /** JSON text. */
  message: string;
  /** How often it has been claimed, which is also the token of the latest claim. */
  claims: number;
}

const INSERT: Bulk = {
  action: "insert",
  table: "waybill.mail",
  set: { id: "uuid", tenant_ref: "integer", message: "text", due_at: "integer" },
  onMiss: "conflict",
};

const MOVE: Bulk = {
  action: "update",
  table: "waybill.mail",
  match: { id: "uuid", claims: "integer" },
  set: { due_at: "integer" },
  onMiss: "ignore",
};

export function insertMail(
  tenantRef: number,
  mail: readonly Omit<MailRow, "claims">[],
  dueAt: number,
): Step {
  return { bulk: INSERT, rows: mail.map(({ id, message }) => [id, tenantRef, message, dueAt]) };
}

/**
 * Claims mail that is due, by making it due again at `until`: if this node dies, the claim simply
 * runs out. An erased tenant's mail is never claimed.
 */
export async function claimMail(
  database: Database,
  { now, until }: { now: number; until: number },
  limit: number,
): Promise<MailRow[]> {
  for (;;) {
    const due = await database.read<{ id: string }>(sql`
      SELECT id FROM waybill.mail m WHERE due_at <= ${now}
        AND EXISTS (SELECT 1 FROM waybill.tenants WHERE ref = m.tenant_ref AND erased_at IS NULL)
      ORDER BY due_at, id LIMIT ${limit}`);
    if (due.length === 0) return [];
    // In one order on every node, so that no two commits wait for each other.
    const ids = due.map(({ id }) => id).sort();
    const results = await database.commit(
      ids.map(
        (id) => sql`
          UPDATE waybill.mail SET due_at = ${until}, claims = claims + 1
          WHERE id = ${id} AND due_at <= ${now} RETURNING id, message, claims`,
      ),
    );
    const claimed = results.flatMap(({ rows }) => rows as MailRow[]);
    if (claimed.length > 0) return claimed;
  }
}

/** Ends a claim. It does nothing if another node has claimed the mail since. */
export function postponeMail({ id, claims }: MailRow, dueAt: number): Step {
  return { bulk: MOVE, rows: [[id, claims, dueAt]] };
}

export function deleteMail(id: string): Step {
  return sql`DELETE FROM waybill.mail WHERE id = ${id}`;
}
