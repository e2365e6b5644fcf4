import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { RawJson } from "../../json/raw-json.js";
import { PostgresDatabase } from "../../store/postgres/database.js";
import { listRejected, type RejectedRow } from "../../store/postgres/outbox.js";
import { Pager } from "../paging.js";
import { OPERATOR, type Route, route } from "../route.js";
import { Page, Uuid } from "../schemas/common.js";
import { RejectedEventAnswer, RejectedEventQuery } from "../schemas/events.js";

function showRejected(row: RejectedRow): Static<typeof RejectedEventAnswer> {
  return {
    id: row.id,
    tenant: row.tenantId,
    type: row.type,
    resource_id: row.resourceId,
    idempotency_key: row.idempotencyKey,
    created_at: isoTime(createdAt(row.id)),
    error: { code: row.code, message: row.message },
    data: new RawJson(row.data as Buffer),
  };
}

export const rejectedEventRoutes: Route[] = [
  route({
    name: "listRejectedEvents",
    method: "GET",
    path: "/rejected-events",
    summary: "List the outbox's rejected events",
    description:
      "Newest first. A page of large events is shorter than `limit`. SQLite has no outbox, and so has none.",
    roles: OPERATOR,
    query: RejectedEventQuery,
    answers: { 200: Page(RejectedEventAnswer) },
    async handle({ query }, { database, directory }) {
      const pager = new Pager("rejected events", query, Uuid);
      const tenant = query.tenant === undefined ? undefined : await directory.require(query.tenant);
      const filter = { tenantRef: tenant?.ref, type: query.type, beforeId: pager.position };
      const rows =
        database instanceof PostgresDatabase
          ? await listRejected(database, filter, pager.rowsToRead)
          : [];
      const length = Math.min(rows.filter(({ data }) => data).length, pager.limit);
      return { status: 200, body: pager.page(rows, ({ id }) => id, showRejected, length) };
    },
  }),
];
